import { allHarnesses, parseHarness } from "../../harness/catalog.ts";
import { readProfiles } from "../../store/profiles.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";
import { shownProfile } from "./_profile.ts";

export default defineCommand({
  summary: "List your profiles",
  examples: ["teamwork profile list"],
  input: { provider: optional(text("Only those for this harness")) },
  run: ({ provider }, { host }) => ({
    profiles: (provider ? [parseHarness(provider)] : allHarnesses())
      .flatMap(({ name }) => readProfiles(host.env, name).map((profile) => shownProfile(name, profile))),
  }),
  text: ({ profiles }) => [
    profiles.length === 0 && "No profiles. Add one with: teamwork profile set NAME --provider HARNESS",
    ...profiles.map(({ provider, name, rotates, configDir, endpoint, variables }) => [
      provider,
      name,
      rotates ? "rotates" : "by name",
      [configDir, endpoint, ...variables].filter(Boolean).join(", "),
    ]),
  ],
});
