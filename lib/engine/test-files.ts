/** Globs of the files that hold tests and their fixtures, in the common languages. Match them with `dot: true`. */
export const TEST_FILES: readonly string[] = [
  "**/{test,tests,Test,Tests,spec,specs,e2e,__tests__,__snapshots__,__mocks__,testdata,fixtures}/**",
  "**/*{.,_,-}{test,tests,spec}.*",
  "**/{test,tests}{.,_,-}*",
  "**/*{Test,Tests,Spec}.*",
  "**/conftest.py",
];
