import { refuseUnlessForced } from "./override.ts";
import { type Backing, UNBACKED } from "./proof.ts";
import { Refusal } from "./refusal.ts";
import { AGENTS, findLane, roleOf } from "./roster.ts";
import { type Draft, type Kind, kind, numberedId, put, remove, type State } from "./state.ts";
import { resolveTask } from "./task-handle.ts";
import { areaName, defaultLayers, layerRole, LAYERS } from "./test-layers.ts";
import { collapse, cut, requireLine, sample } from "./text.ts";
import { guardWeakening } from "./weakening.ts";

/** The tests of one layer for one area. Only its latest run is kept. */
export interface TestRecord extends Backing {
  /** `TS-0001`, which is also its record id. */
  id: string;
  /** `testKey(layer, area)`. */
  key: string;
  layer: string;
  area: string;
  owner: string;
  /** The role that runs it. */
  role: string;
  status: "pending" | "passing" | "failing";
  /** The ref of the task that it covers. */
  task: string | null;
  /** The command that runs it. With none, another role attests it. */
  command: string | null;
}

/** The layers that an area must cover. Its record id is the area. */
export interface Requirement {
  area: string;
  layers: string[];
}

export const TEST_RECORDS: Kind<TestRecord> = kind<TestRecord>("test", { ...UNBACKED, task: null, command: null });
export const REQUIREMENTS: Kind<Requirement> = kind<Requirement>("requirement");

/** What no two test records share. */
export function testKey(layer: string, area: string): string {
  return `${layer}/${area}`;
}

function findTestRecord(state: State, layer: string, area: string): TestRecord | undefined {
  return state.list(TEST_RECORDS, { key: testKey(layer, area) })[0];
}

/** The test record with this id, or the only one whose `layer/area` contains the handle. */
export function resolveTestRecord(state: State, handle: string): TestRecord {
  const part = collapse(handle).toLowerCase();
  const number = /^ts-(\d+)$/.exec(part)?.[1];
  const named = number && state.get(TEST_RECORDS, numberedId("TS", number));
  if (named) return named;
  const matches = number || part === "" ? [] : state.list(TEST_RECORDS).filter(({ key }) => key.includes(part));
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const message = `there is no test record "${cut(handle, 80)}"`;
    throw new Refusal("unknown-test", message, "List them with: teamwork tests list");
  }
  const message = `"${cut(handle, 80)}" matches several test records: ${sample(matches.map(({ id }) => id))}`;
  throw new Refusal("ambiguous-test", message, "Name one by its id.");
}

/** A test record as it is typed. The area defaults to the task, else to `general`. */
export interface NewTestRecord {
  layer: string;
  area?: string;
  owner?: string;
  task?: string;
  command?: string | null;
  /** Accepts any owner, and a layer whose role is not on the roster. */
  noOwnerCheck?: boolean;
  force?: string;
  /** Whether a record of this layer and area gets the new command rather than being refused. */
  update?: boolean;
}

function ownerOf(draft: Draft, key: string, fields: NewTestRecord): Pick<TestRecord, "owner" | "role"> {
  const wanted = layerRole(fields.layer);
  const lane = findLane(draft, wanted) ?? wanted;
  if (fields.owner === undefined) {
    if (!fields.noOwnerCheck && draft.count(AGENTS, { role: wanted }) === 0) {
      const hint = `Add one with: teamwork init --agents ${wanted}, or pass --no-owner-check.`;
      throw new Refusal("unstaffed-layer", `the team has no ${wanted} to own the ${fields.layer} layer`, hint);
    }
    return { owner: draft.list(AGENTS, { role: lane, limit: 1 })[0]?.name ?? lane, role: lane };
  }
  const owner = requireLine(fields.owner, "the owner").toLowerCase();
  const role = findLane(draft, owner) ?? roleOf(draft, owner);
  if (role !== lane && !fields.noOwnerCheck) {
    const message = `the ${fields.layer} layer belongs to ${lane}, not to ${owner}`;
    refuseUnlessForced(draft, fields.force, key, new Refusal("wrong-role", message, "Leave out --owner."));
  }
  return { owner, role };
}

/** Refuses another command for a test record, except from the user or the CEO. */
export function guardNewCommand(draft: Draft, { id, role }: TestRecord, force?: string): void {
  guardWeakening(draft, { act: `change the command of ${id}`, target: id, allowed: ["ceo"], judged: [role], force });
}

/** Records the tests of one layer for one area. */
export function addTestRecord(draft: Draft, fields: NewTestRecord): TestRecord {
  const { layer } = fields;
  const task = fields.task === undefined ? null : resolveTask(draft, fields.task).ref;
  const area = areaName(fields.area ?? fields.task ?? "general");
  const key = testKey(layer, area);
  const command = fields.command?.trim() || null;
  const old = findTestRecord(draft, layer, area);
  if (old && !fields.update) {
    throw new Refusal("duplicate-test", `${old.id} already covers ${key}`, "Choose another --area.");
  }
  if (old?.command === command) return old;
  if (old) guardNewCommand(draft, old, fields.force);
  const identity = old ??
    { id: draft.nextId(TEST_RECORDS, "TS"), key, layer, area, task, ...ownerOf(draft, key, fields) };
  const record: TestRecord = { ...identity, ...UNBACKED, status: "pending", command };
  const entry = { action: old ? "tests.set" : "tests.add", target: record.id, detail: `${key} ${command ?? ""}` };
  draft.record(entry, put(TEST_RECORDS, record.id, record));
  return record;
}

/** Removes a test record. The user and the CEO may, and its own role until that role has worked on a task. */
export function removeTestRecord(draft: Draft, { id, key, role }: TestRecord, force?: string): void {
  guardWeakening(draft, {
    act: `remove ${id}`,
    target: id,
    allowed: [...new Set(["ceo", role])],
    judged: [role],
    force,
  });
  draft.record({ action: "tests.rm", target: id, detail: key }, remove(TEST_RECORDS, id));
}

/** The layers that an area must cover: those declared, else the default ones once it has a test record. */
export function requiredLayers(state: State, area: string): string[] {
  const declared = state.get(REQUIREMENTS, area)?.layers;
  return declared ?? (LAYERS.some((layer) => findTestRecord(state, layer, area)) ? defaultLayers(state) : []);
}

/** The roles that decide what an area must cover, besides `user`. */
const LAYER_PLANNERS: readonly string[] = ["architect", "ceo"];

/** A requirement as it is typed. */
export interface NewRequirement {
  area: string;
  layers: readonly string[];
  reason?: string;
  force?: string;
}

/** Replaces the layers that an area must cover. Anyone may add one; dropping one is guarded. */
export function requireLayers(draft: Draft, fields: NewRequirement): Requirement {
  fields.layers.forEach(layerRole);
  const area = areaName(fields.area);
  const requirement = { area, layers: LAYERS.filter((layer) => fields.layers.includes(layer)) };
  if (draft.get(REQUIREMENTS, area)?.layers.join() === requirement.layers.join()) return requirement;
  const dropped = requiredLayers(draft, area).filter((layer) => !requirement.layers.includes(layer));
  if (dropped.length > 0) {
    const act = `drop ${dropped.join(", ")} from the layers of ${area}`;
    const judged = dropped.map(layerRole);
    guardWeakening(draft, { act, target: area, allowed: LAYER_PLANNERS, judged, force: fields.force });
  }
  const detail = `${requirement.layers.join(",")} ${fields.reason ?? ""}`;
  draft.record({ action: "tests.require", target: area, detail }, put(REQUIREMENTS, area, requirement));
  return requirement;
}

/** Like `requireLayers`, but only for the user, or for the architect or the CEO with a reason. */
export function declareLayers(draft: Draft, fields: NewRequirement): Requirement {
  const { name, role } = draft.actor;
  const target = areaName(fields.area);
  if (role !== "user" && !LAYER_PLANNERS.includes(role)) {
    const refusal = new Refusal(
      "not-allowed",
      `${name} cannot declare layers`,
      "Ask the architect, the CEO or the user.",
    );
    refuseUnlessForced(draft, fields.force, target, refusal);
  } else if (role !== "user" && !fields.reason?.trim()) {
    refuseUnlessForced(
      draft,
      fields.force,
      target,
      new Refusal("no-reason", "the layers need a reason", 'Add: --reason "why"'),
    );
  }
  return requireLayers(draft, fields);
}
