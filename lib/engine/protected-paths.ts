import { TEST_FILES } from "./test-files.ts";

/** What is protected unless the policy says otherwise: tests, and the configuration of test runners and CI. */
export const PROTECTED_PATHS: readonly string[] = [
  ...TEST_FILES,
  "**/{jest,vitest,playwright,cypress,ava,wdio}.{config,conf,workspace,setup}.*",
  "**/{.mocharc,.nycrc,.c8rc,karma.conf,phpunit.xml}*",
  "**/{pytest.ini,.pytest.ini,tox.ini,noxfile.py,.coveragerc,.rspec}",
  "{.github/workflows,.github/actions,.circleci,.buildkite,.ci,.husky}",
  "{.gitlab-ci.yml,.travis.yml,azure-pipelines.yml,Jenkinsfile,.pre-commit-config.yaml}",
];

/** Files that hold much else besides the definition of the tests. Only their lines about checks are protected. */
export const MANIFESTS =
  /(^|\/)(package\.json|deno\.jsonc?|pyproject\.toml|setup\.cfg|Cargo\.toml|[Mm]akefile|[Jj]ustfile)$/;

/** A line of a manifest that defines or runs a check. */
export const CHECK_LINE = /^\s*"?(pre|post)?(test|check|lint|addopts|exclude)[\w:.-]*"?\s*[:=]|^\t.*(test|check|lint)/;

/** A line that skips a test, or runs it to the exclusion of others. */
export const SKIP_MARKER = new RegExp(
  [
    /\b(it|test|describe|context|suite|t|this)(\.\w+)*\.(skip|only|todo|ignore|fixme|failing|skipIf)\b/,
    /(?<![\w.])(x(it|test|describe|context)|f(it|describe|context))\s*\(?\s*["'`]/,
    /\b(skip|only|ignore|todo)\s*:\s*(true|["'`])/,
    /\b(pytest\.(mark\.)?(skip|xfail|importorskip)|unittest\.(skip|expectedFailure)|skipTest\(|collect_ignore)/,
    /\b[tb]\.Skip(f|Now)?\(|@(Disabled|Ignore|skip)\b|\[Ignore\b|\bSkip\s*=\s*"|markTestSkipped|#\[ignore\b/,
    /\b(continue-on-error|allow_failure)\s*:\s*true/,
  ].map((pattern) => pattern.source).join("|"),
);
