import { routeModels } from "../../engine/model-routing.ts";
import { Refusal } from "../../engine/refusal.ts";
import { ROLES } from "../../engine/roster.ts";
import { plural } from "../../engine/text.ts";
import { setModels } from "../../workflow/models.ts";
import { defineCommand } from "../_core/command.ts";
import { flag } from "../_core/fields.ts";

export default defineCommand({
  summary: "Give deciding roles the strong model, and the others the economy one",
  details: "The ids come from TEAMWORK_MODEL_STRONG, TEAMWORK_MODEL_ECONOMY and the host's own variables. " +
    "None is invented: a role with nothing available stays as it is.",
  examples: ["teamwork model auto", "teamwork model auto --apply"],
  input: { apply: flag("Write the roles' models; without it, only show them") },
  async run({ apply }, context) {
    const team = await context.team();
    const routing = routeModels(team.host.env, await team.read((state) => state.list(ROLES).map(({ name }) => name)));
    const routed = Object.entries(routing.assignments).filter(([, { model }]) => model !== null);
    if (apply) {
      if (routed.length === 0) throw new Refusal("no-model", "there is no model to apply", routing.notes.join(" "));
      await setModels(team, routed.map(([role, choice]) => [{ name: role, role }, choice]), {
        action: "model.auto",
        target: plural(routed.length, "lane"),
        detail: `host=${routing.host} strong=${routing.strong ?? "-"} economy=${routing.economy ?? "-"}`,
      });
    }
    return { command: "model auto", ...routing, applied: apply };
  },
  text: ({ host, provider, economy, assignments, notes, applied }) => [
    `host: ${host}, provider: ${provider ?? "unset"}`,
    ...Object.entries(assignments).map(([role, { tier, model }]) => [role, tier, model ?? "unset"]),
    ...notes,
    applied ? "applied" : economy !== null && "This was a dry run. Write it with: teamwork model auto --apply",
  ],
});
