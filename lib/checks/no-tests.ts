// The closing lines of node --test, Mocha, Deno, unittest and Cargo. Each captures a number of tests.
const SUMMARIES =
  /^(?:(?:#|ℹ) tests (\d+)$| {2}(\d+) passing\b|ok \| (\d+) passed|Ran (\d+) tests? in|test result: ok\. (\d+) passed)/gm;

// deno-lint-ignore no-control-regex
const COLOURS = /\x1b\[[\d;]*m/g;

/** A program's output without its colours. */
export function stripColours(output: string): string {
  return output.replace(COLOURS, "");
}

/** Whether a known test runner reports, and none denies, that no test was run. */
export function ranNoTests(output: string): boolean {
  const counts = [...stripColours(output).matchAll(SUMMARIES)].map((match) => match.slice(1).join(""));
  return counts.length > 0 && counts.every((count) => count === "0");
}
