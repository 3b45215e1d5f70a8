import { CRITERIA } from "../../lib/engine/criteria.ts";
import { DISPUTES } from "../../lib/engine/dispute.ts";
import { OVERRIDES } from "../../lib/engine/override.ts";
import { policyOf } from "../../lib/engine/policy.ts";
import { PULL_REQUESTS } from "../../lib/engine/pull-request.ts";
import { RED_LINES } from "../../lib/engine/red-line.ts";
import { AGENTS } from "../../lib/engine/roster.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { REQUIREMENTS, TEST_RECORDS } from "../../lib/engine/test-records.ts";
import { exists, readText } from "../../lib/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

export const TEAM = "Model";
export const ROSTER = ["developer-1", "developer-2", "reviewer-1", "reviewer-2", "tester", "architect", "ceo"];

/** A check that is red while the file `bad-NAME` exists. It notes each tree that it passed on, outside the engine. */
export function check(name) {
  return `test ! -e bad-${name} && git rev-parse HEAD: >> "$GREEN/${name}"`;
}

/** A real team in a real repository, and the means to look at both. */
export class World {
  box = Sandbox.repository();
  /** What has been done so far, to show when a rule breaks. */
  transcript = [];
  #commits = 0;

  static async create() {
    const world = new World();
    const { box } = world;
    box.env.GREEN = `${box.root}/green`;
    Deno.mkdirSync(box.env.GREEN);
    await box.ok(["flow", "init", TEAM, "-m", "dag"]);
    await box.ok("repo");
    await box.ok(["init", "--team", TEAM, "--no-docs", "--agents", ROSTER.join(), "--check", check("team")]);
    world.team = await box.team();
    return world;
  }

  /** The team's records and git's branches. */
  look() {
    const refs = this.box.git("for-each-ref", "--format=%(refname:short) %(objectname) %(tree)", "refs/heads");
    const branches = refs.split("\n").map((line) => line.split(" "));
    return this.team.read((state) => ({
      tips: Object.fromEntries(branches.map(([name, commit]) => [name, commit])),
      tree: branches.find(([name]) => name === "main")[2],
      head: state.head,
      policy: policyOf(state),
      agents: state.list(AGENTS),
      tasks: state.list(TASKS),
      prs: state.list(PULL_REQUESTS),
      criteria: state.list(CRITERIA),
      tests: state.list(TEST_RECORDS),
      requirements: state.list(REQUIREMENTS),
      disputes: state.list(DISPUTES),
      redLines: state.list(RED_LINES),
      overrides: state.list(OVERRIDES),
    }));
  }

  /** Whether this check, by its own note, has run and passed on the tree. */
  wasGreen(command, tree) {
    return readText(`${this.box.env.GREEN}/${/bad-(\w+)/.exec(command)[1]}`)?.includes(tree) ?? false;
  }

  /** Commits with plain git. `shared` changes a file that others change too; `bad` turns a check red. */
  commit(branch, { bad, shared, mends } = {}) {
    const { box } = this;
    const checkout = box.git("for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`);
    const folder = checkout || `${box.root}/by hand`;
    if (!checkout) box.git("worktree", "add", "-q", folder, branch);
    const name = `file-${++this.#commits}`;
    box.write({ [name]: "new\n", ...bad && { [`bad-${bad}`]: "\n" } }, folder);
    if (shared || (mends && exists(`${folder}/shared`) && readText(`${folder}/shared`).includes("<<<"))) {
      box.write({ shared: `${name}\n` }, folder);
    }
    for (const { name } of mends ? Deno.readDirSync(folder) : []) {
      if (name.startsWith("bad-")) Deno.removeSync(`${folder}/${name}`);
    }
    box.git("-C", folder, "add", "--all");
    box.git("-C", folder, "commit", "-q", "-m", name);
    if (!checkout) box.git("worktree", "remove", folder);
    this.transcript.push(`git commit on ${branch} ${JSON.stringify({ bad, shared, mends })}`);
  }

  [Symbol.dispose]() {
    this.box[Symbol.dispose]();
  }
}
