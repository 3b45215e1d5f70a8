/** The process exit codes that the CLI promises. */
export const EXIT = { ok: 0, error: 1, usage: 2, gate: 2, nothing: 3, lockTimeout: 4 } as const;

/** An expected failure: it names its cause and the next step, and has changed nothing. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    /** A stable kebab-case name for programs, such as `unknown-task`. */
    readonly code: string,
    message: string,
    /** What to do next, usually a command. */
    readonly hint: string,
    readonly exitCode: number = EXIT.error,
  ) {
    super(message);
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Anything thrown, as a face reports it. What nobody foresaw shows its stack only on request. */
export function asRefusal(error: unknown, withStack = false): Refusal {
  if (error instanceof Refusal) return error;
  const message = withStack && error instanceof Error ? error.stack! : messageOf(error);
  return new Refusal("unexpected", message, "Set TEAMWORK_DEBUG=1 to see where this came from.", EXIT.usage);
}

/** Anything thrown as one text: its cause, and on the next line what to do. */
export function refusalText(error: unknown): string {
  const { message, hint } = asRefusal(error);
  return `${message}\n${hint}`;
}
