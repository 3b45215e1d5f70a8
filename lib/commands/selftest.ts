import { EXIT, messageOf } from "../engine/refusal.ts";
import type { Host } from "../platform/host.ts";
import { skillOverride } from "../workflow/skill-bundle.ts";
import { createContext, defineCommand } from "./_core/command.ts";
import { paintState } from "./_core/lines.ts";
import { selftestSteps } from "./_selftest/steps.ts";
import { scratchHost } from "./_shared/scratch-host.ts";

interface Outcome {
  name: string;
  status: "pass" | "fail" | "skipped";
  error: string | null;
}

/** A scratch host with a home of its own, and the skill that this installation uses. */
function trialHost(outer: Host, scratch: string): Host {
  const host = scratchHost(outer, scratch, "project");
  const inherited = Object.fromEntries(Object.entries(host.env).filter(([name]) => !name.startsWith("XDG_")));
  return { ...host, env: { ...inherited, HOME: scratch, TEAMWORK_SKILL_DIR: skillOverride(outer) ?? "" } };
}
export default defineCommand({
  summary: "Try this installation in a scratch folder, offline",
  details: "It takes one change through checks, review and landing. It needs no team and touches none of yours.",
  examples: ["teamwork selftest"],
  input: {},
  async run(_input, { host, io }) {
    const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "teamwork-selftest-" }));
    const checks: Outcome[] = [];
    let ok = true;
    try {
      const context = createContext(trialHost(host, scratch), {}, { ...io, progress: () => {} });
      for (const [name, step] of Object.entries(selftestSteps(context))) {
        try {
          if (ok) await step();
          checks.push({ name, status: ok ? "pass" : "skipped", error: null });
        } catch (error) {
          checks.push({ name, status: "fail", error: messageOf(error) });
          ok = false;
        }
      }
    } finally {
      Deno.removeSync(scratch, { recursive: true });
    }
    return { ok, checks };
  },
  text: ({ checks }) =>
    checks.map(({ name, status, error }) => [paintState(status), error ? `${name}: ${error}` : name]),
  exitCode: ({ ok }) => ok ? EXIT.ok : EXIT.error,
});
