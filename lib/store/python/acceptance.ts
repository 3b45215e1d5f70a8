import { CRITERIA, criterionId, UNVERIFIED } from "../../engine/criteria.ts";
import { freeId } from "../../engine/free-id.ts";
import { UNBACKED } from "../../engine/proof.ts";
import { BUILT_IN_ROLES } from "../../engine/roles.ts";
import { findLane, ROLES } from "../../engine/roster.ts";
import type { Draft, State } from "../../engine/state.ts";
import { defaultLayers, staffedLayers } from "../../engine/test-layers.ts";
import { testKey } from "../../engine/test-records.ts";
import { CRITERIA_VIEW, TEST_PLAN_VIEW, TESTS_VIEW } from "../views/acceptance.ts";
import { agentNamed, roleNamed } from "./roster.ts";
import { attested, recordImport, renumbered, sourcesIn } from "./source.ts";
import { importForce, taskNamed } from "./tasks.ts";
import type { Workspace } from "./workspace.ts";

function laneNamed(state: State, name: string): string {
  const role = roleNamed(state, name);
  return findLane(state, role) ?? role;
}

/** Records the acceptance criteria. */
export function importCriteria(draft: Draft, { files }: Workspace): void {
  const { file, codec } = CRITERIA_VIEW;
  for (const source of sourcesIn(file, files.get(file), codec.grammar)) {
    source.id = freeId(draft, CRITERIA, criterionId(source.id));
    const owner = agentNamed(draft, source.optional("owner")) ?? "developer";
    const by = agentNamed(draft, source.optional("verified_by"));
    const verification = source.choice("status", ["verified"]) && {
      status: "verified" as const,
      by,
      at: source.time("verified", draft.now),
      attested: attested(by, source.text("evidence"), { rev: source.optional("rev") ?? undefined }),
    };
    recordImport(draft, codec, source, {
      ...UNVERIFIED,
      ...verification,
      id: source.id,
      text: source.section.label || "criterion",
      owner,
      role: laneNamed(draft, owner),
      check: null,
    });
  }
}

/** Records the test records. One with a command counts as stale until the engine has run it. */
export function importTests(draft: Draft, { files }: Workspace): void {
  const { file, codec } = TESTS_VIEW;
  const roles = draft.list(ROLES).map(({ name }) => name);
  for (const source of renumbered(sourcesIn(file, files.get(file), codec.grammar))) {
    const [headingLayer, ...headingArea] = source.section.label.split(" · ");
    const layer = (source.text("layer") || headingLayer).toLowerCase();
    const area = (source.text("area") || headingArea.join(" · ") || "general").toLowerCase();
    const layerRole = [...BUILT_IN_ROLES].find(([, role]) => role.layer === layer)?.[0] ?? "developer";
    const owner = agentNamed(draft, source.optional("owner")) ?? layerRole;
    const status = source.choice("status", ["passing", "failing"]) ?? "pending";
    const by = agentNamed(draft, source.optional("by"));
    const [rev, baseline, replay] = ["rev", "baseline", "replay"].map((name) => source.optional(name) ?? undefined);
    const lastRun = status !== "pending" && {
      by,
      at: source.time("updated", draft.now),
      attested: attested(by, source.text("evidence"), {
        rev,
        baseline,
        replay,
        artifacts: source.artifacts("artifacts"),
      }),
    };
    recordImport(draft, codec, source, {
      ...UNBACKED,
      ...lastRun,
      id: source.id,
      key: testKey(layer, area),
      layer,
      area,
      owner,
      role: laneNamed(draft, owner),
      status,
      task: taskNamed(draft, source.optional("task"), roles),
      command: source.optional("command"),
    });
    importForce(draft, source, source.id);
  }
}

/** Records the layers that each area requires. */
export function importTestPlan(draft: Draft, { files }: Workspace): void {
  const { file, codec } = TEST_PLAN_VIEW;
  for (const source of sourcesIn(file, files.get(file), codec.grammar)) {
    const typed = source.list("layers").map((layer) => layer.toLowerCase());
    const meansAll = ["__all__", "(all staffed role layers)"].includes(typed[0]);
    const layers = meansAll ? staffedLayers(draft) : typed.length > 0 ? typed : defaultLayers(draft);
    recordImport(draft, codec, source, { area: source.id.toLowerCase(), layers });
  }
}
