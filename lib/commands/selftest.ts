import { EXIT, messageOf } from "../engine/refusal.ts";
import type { Host } from "../platform/host.ts";
import { skillOverride } from "../workflow/skill-bundle.ts";
import { createContext, defineCommand } from "./_core/command.ts";
import { paintState } from "./_core/lines.ts";
import { selftestSteps } from "./_selftest-steps.ts";

interface Outcome {
  name: string;
  status: "pass" | "fail" | "skipped";
  error: string | null;
}

/** A host that can reach none of the user's teams, repositories, worktrees or git settings. */
function scratchHost(host: Host, scratch: string): Host {
  const inherited = Object.entries(host.env).filter(([name]) => !/^(TEAMWORK|GIT|XDG)_/.test(name));
  const cwd = `${scratch}/project`;
  Deno.mkdirSync(cwd);
  const env = {
    ...Object.fromEntries(inherited),
    HOME: scratch,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: scratch,
    TEAMWORK_SKILL_DIR: skillOverride(host) ?? "",
    TEAMWORK_STATE_DIR: `${scratch}/state`,
  };
  // The search for a project ends here, even if the temporary folder lies inside one.
  Deno.mkdirSync(`${cwd}/.pi/Teamwork/Teams`, { recursive: true });
  return { ...host, cwd, env };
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
      for (
        const [name, step] of Object.entries(
          selftestSteps(createContext(scratchHost(host, scratch), {}, { ...io, progress: () => {} })),
        )
      ) {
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
