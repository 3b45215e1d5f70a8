import { Sandbox } from "../support/sandbox.ts";

/** A repository with a team, and the policy's options as `policy set` takes them. */
export async function project(files = { "app.txt": "one\n" }, policy = []) {
  const box = Sandbox.repository(files);
  await box.ok("init --no-docs");
  if (policy.length > 0) await box.ok(["policy", "set", ...policy]);
  return box;
}

/** A shell command that counts its runs outside the project, and a way to read the count. */
export function counter(box, name = "runs") {
  const file = `${box.root}/${name}`;
  Deno.writeTextFileSync(file, "");
  return { command: `echo >> '${file}'`, count: () => Deno.readTextFileSync(file).length };
}
