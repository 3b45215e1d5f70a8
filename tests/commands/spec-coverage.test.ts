import assert from "node:assert/strict";
import { route } from "../../lib/cli/route.ts";
import { isCommandPath, loadCommand } from "../../lib/commands/_core/catalog.ts";
import { spelling } from "../../lib/commands/_core/command.ts";
import { Sandbox } from "../support/sandbox.ts";

// What users of the Python tool can type. `ARG` is positional, `--flag` takes no value, `--option=` takes one,
// and `--option=a,b` accepts at least those. `--option*` may be repeated.
const PACKET = "--baseline= --artifact* --replay=";
const PROMISED = {
  "init": "--roster=slim,standard,full --agents= --force --no-git",
  "repo": "--no-commit",
  "map": "",
  "agents-md": "",
  "clean": "--all --dry-run --limit= --worktrees --no-worktrees --stale-minutes=",
  "agents": "",
  "task add": "AGENT TITLE --priority=P0,P1,P2,P3 --status=todo,doing,blocked --deps= --shared= --tags= --body= " +
    "--bug --evidence= --claimed-by= --no-review",
  "task list": "AGENT --all --status=",
  "task next": "AGENT --peek --capacity=",
  "task set": "AGENT HANDLE --claimed-by= --status=todo,doing,selfcheck,review,blocked,done,dropped " +
    "--priority=P0,P1,P2,P3 --deps= --title= --evidence= --force=",
  "task reclaim": "AGENT HANDLE --as= --reason=",
  "task rm": "AGENT HANDLE --by= --force=",
  "board": "",
  "parallel": "",
  "pulse": "--commit --interval=",
  "slot acquire": "--agent= --provider= --task= --wait=",
  "slot release": "--agent= --provider= --by= --force=",
  "slot renew": "--agent= --provider=",
  "slot list": "--provider=",
  "slot reap": "--provider=",
  "load": "AGENT --limit=",
  "remember": "AGENT TEXT --by= --src= --rev= --layer=short,long --key= --importance= --tags= --pin",
  "global": "TEXT --key= --importance= --tags= --pin",
  "recall": "QUERY --agent= --all --global --layer=both,short,long",
  "touch": "AGENT HANDLE --layer=short,long",
  "forget": "AGENT HANDLE --layer=short,long",
  "consolidate": "--agent= --all --dry-run",
  "stats": "--agent= --all",
  "criteria add": "--id= --text= --owner= --by=",
  "criteria verify": "ID --by= --evidence= --test= --rev=",
  "criteria reopen": "ID --by= --reason=",
  "criteria rm": "ID --by= --force=",
  "criteria list": "",
  "tests add": "--layer=goal,requirements,plan,tech,release,data,process,cost,system,ui,docs,unit,integration," +
    "acceptance,security --area= --owner= --task= --command= --no-owner-check --force=",
  "tests run": `ID --by= --result=pass,fail --evidence= --rev= --command= ${PACKET} --force=`,
  "tests repro": "TASK --by= --pre-rev= --pre-evidence= --post-rev= --post-evidence= --role= --artifact* --force=",
  "tests require": "--area= --layers= --by= --reason= --force=",
  "tests rm": "ID --by= --force=",
  "tests plan": "",
  "tests list": "--layer=",
  "review": `AGENT HANDLE --queue --full --by= --result=pass,fail --evidence= ${PACKET} --findings= --keep-branch ` +
    "--no-merge --force= --claim --release",
  "selfcheck": `AGENT HANDLE --by= --result=pass,fail --note= --test= ${PACKET} --force=`,
  "archive": "--agent= --limit= --all --full",
  "decision add": "--by= --kind=technical,governance,redline,tribunal,scope,cost,process --title= --decision= --why= " +
    "--evidence= --context= --options= --falsify= --consequences= --task= --rev= " +
    "--status=proposed,accepted,superseded,rejected --force=",
  "decision list": "--kind=",
  "dispute open": "--by= --against= --topic= --evidence= --position= --task=",
  "dispute round": "ID --by= --message=",
  "dispute escalate": "ID --by=",
  "dispute sign": "ID --by=",
  "dispute resolve": "ID --by= --decision= --force=",
  "dispute list": "--open",
  "redline record": "--by= --action= --why= --alternative= --authorized=",
  "redline close": "ID --by= --reason= --force=",
  "skill create": "--name= --role= --for= --by= --body= --body-file= --force --allow-main",
  "skill share": "NAME --by= --to=",
  "skill candidates": "--min-tasks=",
  "skill rm": "NAME --by=",
  "skill list": "",
  "branch start": "--agent= --task= --base= --worktree",
  "branch list": "",
  "pr open": "--agent= --task= --title= --summary= --base= --push",
  "pr list": "--open",
  "pr merge": "--pr= --by= --squash --keep-branch --delete-branch --force=",
  "commit": "--role= --type=feat,fix,test,docs,design,research,refactor,perf,build,ci,chore,revert --area= --task= " +
    "--producers= --goal= --deliverable= --why= --status= --result= --docs= --refs= --paths= --all --allow-main " +
    "--dry-run --no-check-lfs --lfs-threshold=",
  "identity": "--role= --audit --range= --strict-authors",
  "ledger show": "--tail= --action= --actor= --target=",
  "ledger verify": "--reconcile",
  "ledger repair": "--by= --reason= --force=",
  "ledger export": "--by= --dry-run",
  "trace": "HANDLE --full",
  "links": "--no-reciprocity",
  "audit": "--stale-days=",
  "code-scanning": "--commit --limit= --full",
  "loop": "--full",
  "refresh": "--dest= --host= --source= --repo= --remote= --branch= --mirror --no-fetch --check --dry-run --quiet",
  "version": "",
  "selftest": "",
  "model set": "NAME --provider= --model=",
  "model get": "NAME",
  "model list": "",
  "model auto": "--apply",
  "imaging probe": "",
  "privacy-scan": "--tree --staged --history --all --allow= --root= --reveal --reveal-to= --quiet",
};

function gapIn(command, promise) {
  const [, option, form, values] = /^(--[a-z-]+)([=*]?)(.*)$/.exec(promise);
  const name = Object.keys(command.input).find((name) => spelling(command, name) === option);
  if (!name) return `lacks ${option}`;
  const { type, choices } = command.input[name];
  if ((type === "flag") !== (form === "")) return `${option} must take ${form ? "a" : "no"} value`;
  if (form === "*" && type !== "repeated") return `${option} must be repeatable`;
  const missing = type === "choice" && values.split(",").find((value) => value && !choices.includes(value));
  return missing && `${option} lacks ${missing}`;
}

async function gapsIn(path, promises) {
  if (!isCommandPath(route(path.split(" ")).path)) return [`${path}: no such command`];
  const command = await loadCommand(path);
  const words = promises.split(" ").filter(Boolean);
  const options = words.filter((word) => word.startsWith("--"));
  const gaps = options.map((option) => gapIn(command, option));
  if ((command.args?.length ?? 0) < words.length - options.length) gaps.push("takes too few arguments");
  return gaps.filter(Boolean).map((gap) => `${path}: ${gap}`);
}

Deno.test("the walk notices a missing command, argument, option, value or choice", async () => {
  assert.equal((await gapsIn("task nonsense", "")).length, 1);
  assert.equal((await gapsIn("init", "ARG --nonsense --force= --agents --roster=huge --check*")).length, 6);
});

Deno.test("every command and option of the Python tool's reference exists", async () => {
  const gaps = await Promise.all(Object.entries(PROMISED).map(([path, promises]) => gapsIn(path, promises)));
  assert.equal(gaps.flat().length, 0, gaps.flat().join("\n"));
});

Deno.test("every one of them has help, and takes --project, --team and --json", async () => {
  using box = new Sandbox();
  assert.match(await box.ok("--version"), /^teamwork \d+\.\d+\.\d+/);
  for (const path of Object.keys(PROMISED)) {
    assert.ok((await box.ok(`${path} -h`)).includes(`teamwork ${path}`), path);
    // The unknown option comes last, so that nothing runs and the three before it must have been understood.
    const { error } = await box.json(`${path} --project . --team T --nonsense`);
    assert.match(error.message, /^unknown option --nonsense/, path);
  }
});
