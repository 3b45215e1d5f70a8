import assert from "node:assert/strict";
import { ROOT } from "../support/files.ts";

/** Runs a program that must succeed, and returns what it printed. */
export async function succeeds([program, ...args], options = {}) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd: ROOT, ...options }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(success, `${args.join(" ")}\n${out}${err}`);
  return { out, err };
}

/** Options that run a program as a user of the sandbox. */
export const inside = (box, env = {}) => ({
  cwd: box.project,
  clearEnv: true,
  env: { ...box.env, TMPDIR: box.root, ...env },
});
