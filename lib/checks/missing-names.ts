import { stripColours } from "./no-tests.ts";

// How JavaScript, TypeScript, Python, Ruby, Go, Rust, C and Java say that a name does not exist.
const MISSING = [
  /does not provide an export named '(\w+)'/g,
  /Named export '(\w+)' not found/g,
  /has no exported member (?:named )?'(\w+)'/g,
  /(\w+)\)? is not (?:a function|a constructor|defined)/g,
  /cannot import name '(\w+)'/g,
  /name '(\w+)' is not defined/g,
  /has no attribute '(\w+)'/g,
  /undefined (?:local variable or )?method [`'](\w+)/g,
  /: undefined: (?:\w+\.)?(\w+)/g,
  /(?:cannot find (?:function|value|type)|no method named|unresolved import) `(?:\w+::)*(\w+)`/g,
  /undefined reference to [`'](\w+)/g,
  /symbol: +(?:method|class|variable) (\w+)/g,
];

const FAILED_ASSERTION = /Assertion(?:Failed)?Error|assertion .*failed|^\s*expect\(received\)/im;

/** The names that a run failed to find, unless an assertion failed too: then a test did get as far as judging. */
export function missingNames(output: string): string[] {
  const text = stripColours(output);
  if (FAILED_ASSERTION.test(text)) return [];
  return [...new Set(MISSING.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => name)))];
}
