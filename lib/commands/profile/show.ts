import { parseHarness } from "../../harness/catalog.ts";
import { readProfiles, requireProfile } from "../../store/profiles.ts";
import { defineCommand } from "../_core/command.ts";
import { PROFILE_FIELDS, profileLines, shownProfile } from "./_profile.ts";

export default defineCommand({
  summary: "Show a profile, without the values of its variables",
  examples: ["teamwork profile show work --provider claude"],
  args: ["name"],
  input: PROFILE_FIELDS,
  run({ name, provider }, { host }) {
    const harness = parseHarness(provider).name;
    return { profile: shownProfile(harness, requireProfile(readProfiles(host.env, harness), harness, name)) };
  },
  text: profileLines,
});
