/** A shell command as it was typed for the policy: an empty one clears it, and one that is left out changes nothing. */
export function commandOrNone(command: string | undefined): string | null | undefined {
  return command === undefined ? undefined : command.trim() || null;
}
