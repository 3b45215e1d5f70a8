/** How sure a rule is that a value is a secret. Only `sure` can keep a change from landing. */
export type Certainty = "sure" | "unsure" | "no";

const PLACEHOLDER =
  /example|sample|dummy|fake|placeholder|change_?-?me|replace|redacted|your|insert|xxxx|\*\*\*|\.\.\.|…/i;
const CODE_OR_TEMPLATE = /[{}<>()[\]\\|]|^[$%@&*#~^/.-]|:\/\/|\$[A-Z_]{3}|%[sd]/;
const SAYS_WHAT_IT_IS = /secret|token|passw|credential|key|test|mock|abcd|1234|foo/i;
const FILE_NAME = /\.[a-z]{2,5}$/;
const NAME_OF_SOMETHING_ELSE =
  /url|uri|path|file|dir|name|type|kind|id$|ids$|endpoint|header|env|prefix|suffix|format|pattern|regex|izer|iser|label|text|message|error|field|param|version|hash|sha|arn|address|ttl|expir|time|limit|count|length|chars|mode|method|alg|ref$|class|color|icon/i;
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|c|h|cc|cpp|hpp|php|scala|dart|lua|exs?|vue|svelte|map)$/;
const TEST_OR_DOCUMENT = /(^|[/._-])(tests?|specs?|fixtures?|mocks?|examples?|samples?|e2e|docs?)([/._-]|$)|\.mdx?$/i;

/** Whether the text stands in for a secret, as in a manual. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** Shannon entropy, in bits per character. */
export function entropy(value: string): number {
  const counts = new Map<string, number>();
  for (const character of value) counts.set(character, (counts.get(character) ?? 0) + 1);
  return counts.values().reduce((bits, count) => bits - count / value.length * Math.log2(count / value.length), 0);
}

/** Random text switches between letter cases and digits every two or three characters; names are made of words. */
export function looksRandom(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return value.length >= 16 && pieces.join("").length < pieces.length * 3.2 && entropy(value) >= 3;
}

/** Judges what follows a vendor's prefix. */
export function judgeToken(tail: string): Certainty {
  const isWords = /[-_.]/.test(tail) &&
    tail.split(/[-_.]/).every((word) => /^([a-z]{0,15}|[A-Z]{0,15})\d?$/.test(word));
  if (isWords || /x{6}|X{6}/.test(tail) || (/your/i.test(tail) && !looksRandom(tail))) return "no";
  return /example|placeholder/i.test(tail) ? "unsure" : "sure";
}

/** Judges text that is used as a password. */
export function judgePassword(path: string, value: string): Certainty {
  if (!/[a-z]/i.test(value) || /[^!-~]|\.\.\./.test(value)) return "no";
  // Random text can start with a slash, or spell a short word, by chance.
  const isOddlyShaped = isPlaceholder(value) || CODE_OR_TEMPLATE.test(value);
  if (looksRandom(value) && (isOddlyShaped ? /^[\w+/=-]{32,400}$/ : /\d|^\w{24}/).test(value)) {
    return /abcdef|123456|example|x{6}/i.test(value) ? "unsure" : "sure";
  }
  if (isOddlyShaped) return "no";
  const isWords = value.split(/[-_.:/,]/).every((word) => /^[a-z]{0,23}$|^\d{1,4}$/i.test(word));
  if (isWords || FILE_NAME.test(value)) return "no";
  return SAYS_WHAT_IT_IS.test(value) || TEST_OR_DOCUMENT.test(path) || !/\d/.test(value) ? "unsure" : "sure";
}

/** A value given to a name that has a word such as `token` in it. */
export interface Assignment {
  /** What follows that word in the name. */
  suffix: string;
  quoted: boolean;
  value: string;
}

/** Judges an assignment. In source code, a value without quotes is an expression. */
export function judgeAssignment(path: string, { suffix, quoted, value }: Assignment): Certainty {
  if (NAME_OF_SOMETHING_ELSE.test(suffix)) return "no";
  if (!quoted && SOURCE_FILE.test(path) && !(/^[\w+/-]+={0,2}$/.test(value) && looksRandom(value))) return "no";
  return judgePassword(path, value);
}
