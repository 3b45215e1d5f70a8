import { Sandbox } from "../support/sandbox.ts";

export async function newTeam(check = "test -f README.md") {
  const box = Sandbox.repository();
  await box.ok(["init", "--check", check]);
  return box;
}

/** Takes a task from the queue to the base by hand, and returns it. `review` adds to the reviewer's command. */
export async function landTask(box, title, files, { review = [] } = {}) {
  const { task: { id, ref } } = await box.json(["task", "add", "developer", title]);
  await box.ok(`branch start --agent developer --task ${id} --worktree`);
  const { worktree } = await box.task(ref);
  box.write(files, worktree);
  const fields = "--goal g --deliverable work --why w --status done --result r";
  await box.ok(`commit --role developer --task ${id} --all ${fields}`, { cwd: worktree });
  await box.ok(`selfcheck developer ${id} --note read --test ran`);
  await box.ok(`pr open --agent developer --task ${id}`);
  await box.ok(["review", "developer", id, "--by", "reviewer-1", "--result", "pass", "--evidence", "fine", ...review]);
  return box.task(ref);
}

/** The audit's findings, each as `kind subject`. */
export async function findings(box, options = "") {
  return (await box.json(`audit ${options}`)).findings.map(({ kind, subject }) => `${kind} ${subject}`);
}
