import { addCriterion, CRITERIA, criterionId } from "./criteria.ts";
import { planTasks, type TaskChanges } from "./plan-tasks.ts";
import {
  attempt,
  InvalidPlan,
  type Plan,
  type PlanCriterion,
  type PlanOptions,
  type PlanTest,
  type Problem,
} from "./plan.ts";
import { type Draft, patch } from "./state.ts";
import { TEAM, TEAM_ID, teamRecord } from "./team.ts";
import { areaName, layerRole } from "./test-layers.ts";
import { addTestRecord, requiredLayers, requireLayers, TEST_RECORDS, testKey } from "./test-records.ts";
import { guardWeakening } from "./weakening.ts";

const KEEP_IT = "Leave it out, and add a new one if more is needed.";

function planGoal(draft: Draft, goal: string | undefined, options: PlanOptions): void {
  const old = teamRecord(draft).goal;
  if (goal === undefined || goal === old || (old !== "" && options.replan)) return;
  if (old !== "") guardWeakening(draft, { act: "change the goal", target: "goal", allowed: ["ceo"], judged: [] });
  draft.record({ action: "team.goal", target: "goal", detail: goal }, patch(TEAM, TEAM_ID, { goal }));
}

function planCriteria(draft: Draft, criteria: PlanCriterion[], options: PlanOptions, problems: Problem[]): void {
  const seen = new Set<string>();
  criteria.forEach((entry, index) => {
    const path = ["criteria", index];
    const id = criterionId(entry.id);
    if (id === "" || entry.text === "") return;
    if (seen.has(id)) return problems.push({ path, message: `the id ${entry.id} is used twice` });
    seen.add(id);
    const old = draft.get(CRITERIA, id);
    const now = attempt(problems, path, () => addCriterion(draft, { owner: old?.owner, ...entry, update: true }));
    if (options.replan && old && now && (["text", "owner", "check"] as const).some((key) => old[key] !== now[key])) {
      problems.push({ path, message: `a later plan cannot change ${old.id}. ${KEEP_IT}` });
    }
  });
}

function planTests(draft: Draft, tests: PlanTest[], options: PlanOptions, problems: Problem[]): void {
  const valid = new Map<string, PlanTest & { area: string; index: number }>();
  tests.forEach((entry, index) => {
    const layer = entry.layer.toLowerCase();
    if (layer === "" || !attempt(problems, ["tests", index, "layer"], () => layerRole(layer))) return;
    const area = areaName(entry.area ?? "general");
    const key = testKey(layer, area);
    if (valid.has(key)) problems.push({ path: ["tests", index], message: `${key} is given twice. Name another area.` });
    else valid.set(key, { ...entry, layer, area, index });
  });
  for (const [area, entries] of Map.groupBy(valid.values(), (entry) => entry.area)) {
    const kept = options.replan || draft.actor.launched ? requiredLayers(draft, area) : [];
    const layers = [...kept, ...entries.map((entry) => entry.layer)];
    attempt(problems, ["tests", entries[0].index], () => requireLayers(draft, { area, layers, reason: "by plan" }));
  }
  for (const [key, { index, ...entry }] of valid) {
    const path = ["tests", index];
    const [old] = draft.list(TEST_RECORDS, { key });
    const now = attempt(problems, path, () => addTestRecord(draft, { ...entry, noOwnerCheck: true, update: true }));
    if (options.replan && old && now && old.command !== now.command) {
      problems.push({ path, message: `a later plan cannot change the command of ${key}. ${KEEP_IT}` });
    }
  }
}

/**
 * Records a plan, or refuses it with every problem that it has, `known` ones first.
 * What the team has and the plan does not mention stays as it is.
 */
export function applyPlan(
  draft: Draft,
  plan: Plan,
  options: PlanOptions = {},
  known: readonly Problem[] = [],
): TaskChanges {
  const problems = [...known];
  attempt(problems, ["goal"], () => planGoal(draft, plan.goal, options));
  planCriteria(draft, plan.criteria ?? [], options, problems);
  planTests(draft, plan.tests ?? [], options, problems);
  const changes = planTasks(draft, plan.tasks ?? [], options, problems);
  if (problems.length > 0) throw new InvalidPlan(problems);
  return changes;
}
