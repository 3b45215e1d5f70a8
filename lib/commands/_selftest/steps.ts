import { BUILT_IN_ROLES } from "../../engine/roles.ts";
import { TASKS } from "../../engine/task.ts";
import { Git } from "../../git/git.ts";
import { exists, readText } from "../../platform/files.ts";
import { skillFile } from "../../workflow/skill-bundle.ts";
import { EMBEDDED_SKILL } from "../../workflow/skill-embedded.ts";
import type { AnyCommand, Context } from "../_core/command.ts";
import { validateInput } from "../_core/validate.ts";
import branchStart from "../branch/start.ts";
import init from "../init.ts";
import loop from "../loop.ts";
import planApply from "../plan/apply.ts";
import prOpen from "../pr/open.ts";
import review from "../review.ts";
import selfcheck from "../selfcheck.ts";
import taskNext from "../task/next.ts";

const TASK = "developer:T-0001";
const PLAN = "tasks:\n  - { key: proof, role: developer, title: Add the proof, owns: [proof.txt] }\n";

function expect(holds: unknown, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

/** What `selftest` tries, in order and in one scratch project. A step fails by throwing. */
export function selftestSteps(context: Context): Record<string, () => void | Promise<void>> {
  const { host } = context;
  const call = (command: AnyCommand, input: object = {}): Promise<unknown> =>
    command.run(validateInput("selftest", command, input), context);
  const task = async () => await (await context.team()).read((state) => state.get(TASKS, TASK));
  return {
    "the skill is complete"(): void {
      const charters = [...BUILT_IN_ROLES.keys()].map((role) => `roles/${role}.md`);
      for (const path of [...EMBEDDED_SKILL.keys(), ...charters]) {
        expect(skillFile(host, path)?.trim(), `${path} is empty`);
      }
    },
    async "a team and a repository can be set up"(): Promise<void> {
      await call(init, { check: "git cat-file -e HEAD:proof.txt" });
      expect(exists(`${host.cwd}/.git`), "there is no repository");
    },
    async "a team that has done nothing may not stop"(): Promise<void> {
      const { reasons } = await call(loop) as { reasons: unknown[] };
      expect(reasons.length > 0, "loop says STOP");
    },
    async "a task can be planned and claimed"(): Promise<void> {
      Deno.writeTextFileSync(`${host.cwd}/../plan.yaml`, PLAN);
      await call(planApply, { file: "../plan.yaml" });
      await call(taskNext, { agent: "developer" });
      expect((await task())?.claimedBy === "developer", "the task was not claimed");
    },
    async "a change is checked, reviewed and landed"(): Promise<void> {
      await call(branchStart, { agent: "developer", task: TASK, worktree: true });
      const git = new Git((await task())!.worktree!, host.env);
      Deno.writeTextFileSync(`${git.cwd}/proof.txt`, "landed");
      await git.run(["add", "proof.txt"]);
      await git.run(["-c", "user.name=Selftest", "-c", "user.email=selftest@example.com", "commit", "-m", "Add proof"]);
      await call(selfcheck, { agent: "developer", handle: TASK, note: "Read it", test: "The team's check" });
      await call(prOpen, { agent: "developer", task: TASK });
      await call(review, { agent: "developer", handle: TASK, by: "reviewer-1", result: "pass", evidence: "Read it" });
      expect(readText(`${host.cwd}/proof.txt`) === "landed", "the change did not land");
    },
    async "the ledger replays to the same state"(): Promise<void> {
      const replayed = await (await context.team()).replay((state) => state.get(TASKS, TASK));
      expect(replayed?.status === "done", "the task is not done after a replay");
    },
  };
}
