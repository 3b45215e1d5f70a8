/** The last lines of a final message, without the emphasis and bullets that models add. */
function closingLines(message: string, count: number): string[] {
  const lines = message.split(/\r?\n/).map((line) => line.replace(/\*\*|__|`/g, "").replace(/^[\s*#-]+/, "").trim());
  return lines.filter(Boolean).slice(-count);
}

/** A reviewer's answer. Only the very last line counts, so that a verdict quoted from the diff is none. */
export function readVerdict(message: string): { result: "pass" | "fail"; acceptProtected?: string } | undefined {
  const lines = closingLines(message, 50);
  const acceptance = /^ACCEPT-PROTECTED:\s*(\S.*)$/i;
  const [, word] = /^VERDICT:\s*(pass|fail)[.!]?$/i.exec(lines.findLast((line) => !acceptance.test(line)) ?? "") ?? [];
  if (!word) return undefined;
  const acceptProtected = lines.map((line) => acceptance.exec(line)?.[1]).findLast(Boolean);
  return { result: word.toLowerCase() as "pass" | "fail", acceptProtected };
}

/** The question that a final message ends with, if it does. */
export function readQuestion(message: string): string | undefined {
  return /^QUESTION:\s*(\S.*)$/.exec(closingLines(message, 1)[0] ?? "")?.[1];
}
