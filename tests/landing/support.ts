import assert from "node:assert/strict";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { commitWork } from "../../lib/workflow/commit-work.ts";
import { judge } from "../../lib/workflow/judge.ts";
import { landQueue } from "../../lib/workflow/land.ts";
import { startWork } from "../../lib/workflow/start-work.ts";
import { submit } from "../../lib/workflow/submit.ts";
import { Sandbox, words } from "../support/sandbox.ts";

export const WHY = "--goal g --deliverable d --why w --status s --result r";
export const PASS = "--by reviewer-1 --result pass --evidence read";

/** A team in a repository, driven through the workflow functions that the supervisor uses. */
export class Crew {
  constructor(box, team) {
    this.box = box;
    this.team = team;
  }

  static async start({ files, check, docs = false, agents = "developer,reviewer-1,reviewer-2" } = {}) {
    const box = Sandbox.repository(files);
    await box.ok(["init", "--agents", agents, ...check ? ["--check", check] : [], ...docs ? [] : ["--no-docs"]]);
    return new Crew(box, await box.team());
  }

  async add(key, options = "") {
    return (await this.box.json(["task", "add", "developer", `Make ${key}`, "--key", key, ...words(options)])).task.ref;
  }

  async begin(key) {
    return startWork(this.team, { by: "developer" }, (await this.box.task(key)).ref);
  }

  /** Does one round of an agent's work: writes the files, then commits and submits as the supervisor does. */
  async work(key, files) {
    const { ref, worktree, attempts } = await this.begin(key);
    this.box.write(files, worktree);
    const task = await commitWork(this.team, { by: "developer" }, ref);
    return task.attempts > attempts ? task : submit(this.team, { by: "developer" }, ref, { note: "done" });
  }

  async pass(key, verdict = {}) {
    const { ref } = await this.box.task(key);
    return judge(this.team, { by: "reviewer-1" }, ref, { result: "pass", note: "read", ...verdict });
  }

  async submitted(key, files, options) {
    await this.add(key, options);
    const task = await this.work(key, files);
    assert.equal(task.status, "review", task.feedback);
    return task;
  }

  async approved(key, files, options) {
    await this.submitted(key, files, options);
    return this.pass(key);
  }

  async landed(key, files, options) {
    const { ref } = await this.approved(key, files, options);
    assert.deepEqual((await this.land()).landed, [ref]);
    return this.box.task(key);
  }

  land(options) {
    return landQueue(this.team, SYSTEM, options);
  }

  get tip() {
    return this.box.git("rev-parse", "main");
  }

  get files() {
    return this.box.git("ls-tree", "-r", "--name-only", "main").split("\n");
  }

  get branches() {
    return this.box.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split("\n");
  }

  show(path) {
    return this.box.git("show", `main:${path}`);
  }

  hook(name, script) {
    this.box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  }

  [Symbol.dispose]() {
    this.box[Symbol.dispose]();
  }
}
