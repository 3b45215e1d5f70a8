import { readNote } from "../../checks/pool-layout.ts";
import type { Policy } from "../../engine/policy.ts";
import { messageOf, Refusal } from "../../engine/refusal.ts";
import type { Git } from "../../git/git.ts";
import { withoutCredentials } from "../../git/remotes.ts";
import type { Connection } from "../../harness/devices/connection.ts";
import { collectOutput, type ProcessTree, writeInput } from "../../platform/process.ts";
import { shellSteps } from "../../platform/shell-steps.ts";
import { sha256 } from "../../platform/sha256.ts";
import { type CheckoutState, gitFile } from "./checkout-state.ts";
import type { Loan } from "./loans.ts";

const SETUP_TAIL = 3000;

/** Clones the team's repository on a device that has none. Says why not, if it cannot: the code is then sent whole. */
export async function cloneOn({ shell }: Connection, repository: string, address: string): Promise<string | undefined> {
  try {
    await shell.call(["tw_clone", repository, withoutCredentials(address)]);
  } catch (error) {
    if (shell.isLost) throw error;
    return messageOf(error);
  }
}

/** Sends the objects of a checkout that a device's repository lacks. */
export async function sendObjects(
  { shell }: Connection,
  git: Git,
  repository: string,
  { folder }: Loan,
  { head, files, objects }: CheckoutState,
): Promise<void> {
  const [format, shallow] = await Promise.all([
    git.run(["rev-parse", "--show-object-format"]),
    gitFile(git, "shallow"),
  ]);
  const theirs = await shell.call(["tw_open", repository, format, ...shallow.split("\n").filter(Boolean)]);
  const shared = (await git.run(["cat-file", "--batch-check=%(objectname)"], { stdin: theirs })).split("\n")
    .filter((line) => /^[\da-f]+$/.test(line));
  const packer = git.spawn(["pack-objects", "--quiet", "--revs", "--stdout"]);
  writeInput(packer.stdin, [...objects, ...shared.map((id) => `^${id}`), ""].join("\n"));
  const errors = new Response(packer.stderr).text();
  // The device would wait for ever for the rest of a pack.
  const failed = packer.status.then(async ({ success }) => {
    if (success) return new Promise<never>(() => {});
    throw new Refusal("git-failed", `git pack-objects failed: ${await errors}`, `Fix that in ${git.cwd}.`);
  });
  const received = shell.call(["tw_receive", repository, folder, head, files], { input: packer.stdout });
  await Promise.race([received, failed]).finally(() => packer.stop());
}

/** Makes the folder on a device what the local checkout is, and runs the policy's `setup` there when that is due. */
export async function checkOutOn(
  { shell, device }: Connection,
  { folder, checkout, mark }: Loan,
  { head, files, merging, index }: CheckoutState,
  { setup, checkTimeoutSeconds }: Policy,
  spawn: (argv: readonly string[]) => Promise<ProcessTree>,
): Promise<void> {
  const inputs = await sha256(setup ? `${setup} ${readNote(checkout, "provisions")?.inputs ?? head}` : "");
  if (await shell.call(["tw_check_out", folder, head, inputs])) {
    const done = setup && await collectOutput(await spawn(shellSteps(setup, "linux")), checkTimeoutSeconds * 1000);
    if (done && done.code !== 0 && !shell.isLost) {
      const output = (done.stdout + done.stderr).trimEnd().slice(-SETUP_TAIL);
      const message = `the setup command failed on ${device.name}: ${setup}\n${output}`;
      throw new Refusal(
        "setup-failed",
        message,
        "Fix the cause there, or change it with: teamwork policy set --setup CMD",
      );
    }
    await shell.call(["tw_provided", folder, inputs]);
  }
  await shell.call(["tw_restore", folder, mark, files, merging, ...index]);
}
