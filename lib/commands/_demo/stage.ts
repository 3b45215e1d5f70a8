import { setHarness } from "../../engine/staffing.ts";
import { requireGit } from "../../git/git.ts";
import { replaceFile } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { PATH_DELIMITER } from "../../platform/process.ts";
import { writeLauncher } from "../../platform/self.ts";
import type { Team } from "../../store/team.ts";
import { applyPlanText } from "../../workflow/apply-plan.ts";
import { setUpTeam } from "../../workflow/set-up.ts";
import { scratchHost } from "../_shared/scratch-host.ts";
import { DEMO_CHECK, DEMO_PLAN } from "./program.ts";

/** Sets the demo's team up in a scratch folder. It reads none of the user's git settings and writes nowhere else. */
export async function stageDemo(outer: Host, paceMs: number): Promise<Team> {
  requireGit(outer.env);
  const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "teamwork-demo-" }));
  const host = scratchHost(outer, scratch, "calc");
  replaceFile(`${host.cwd}/package.json`, '{ "type": "module" }\n');
  writeLauncher(`${scratch}/bin`);
  const env = { ...host.env, PATH: `${scratch}/bin${PATH_DELIMITER}${outer.env.PATH}` };
  const { team } = await setUpTeam({ ...host, env }, {}, {
    agents: ["developer-1", "developer-2", "developer-3", "reviewer-1", "reviewer-2"],
    policy: { check: DEMO_CHECK },
    docs: false,
    git: true,
  });
  const command = `teamwork demo --play agent --pace ${paceMs}`;
  await team.write(team.identity(), (draft) => setHarness(draft, "all", { harness: "command", mode: "edit", command }));
  await applyPlanText(team, team.identity(), { name: "the demo's plan", text: DEMO_PLAN });
  return team;
}
