import { bounded } from "../engine/bounds.ts";
import { listModels, parseHarness } from "../harness/catalog.ts";
import { profileEnv } from "../supervisor/user-settings.ts";
import { defineCommand } from "./_core/command.ts";
import { limit, optional, text } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

export default defineCommand({
  summary: "List the exact model ids that a harness offers",
  details: "It asks the harness itself, which may list only the models that you are logged in for.",
  examples: ["teamwork models --provider pi", "teamwork models --provider codex --search mini"],
  input: {
    provider: text("The harness: codex, gemini, opencode or pi"),
    profile: optional(text("The account profile to ask on")),
    search: optional(text("Only ids that contain this")),
    limit: limit(100),
  },
  async run({ provider, profile, search = "", limit }, { host }) {
    const harness = parseHarness(provider).name;
    const offered = await listModels(harness, { cwd: host.cwd, env: profileEnv(host.env, { harness, profile }) });
    const matching = offered.filter((id) => id.toLowerCase().includes(search.toLowerCase()));
    const [models, omitted] = bounded(matching, limit);
    return { provider: harness, models, omitted };
  },
  text: ({ provider, models, omitted }, { search }) => [
    models.length === 0 && `${provider} lists no model${search ? ` that matches "${search}"` : "; is it logged in?"}`,
    ...models,
    omittedNote(omitted),
  ],
});
