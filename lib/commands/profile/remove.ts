import { parseHarness } from "../../harness/catalog.ts";
import { changeProfiles, requireProfile } from "../../store/profiles.ts";
import { defineCommand } from "../_core/command.ts";
import { PROFILE_FIELDS } from "./_profile.ts";

export default defineCommand({
  summary: "Forget a profile and its secrets",
  details: "Its config folder stays. An agent that names it cannot be launched until it is given another.",
  examples: ["teamwork profile remove work --provider claude"],
  args: ["name"],
  input: PROFILE_FIELDS,
  async run({ name, provider }, { host }) {
    const harness = parseHarness(provider).name;
    await changeProfiles(host.env, harness, (profiles) => {
      const unwanted = requireProfile(profiles, harness, name);
      return profiles.filter((profile) => profile !== unwanted);
    });
    return { removed: name.toLowerCase(), provider: harness };
  },
  text: ({ removed, provider }) => [`Removed profile ${removed} for ${provider}.`],
});
