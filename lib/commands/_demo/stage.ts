import { setHarness } from "../../engine/staffing.ts";
import { replaceFile } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { PATH_DELIMITER } from "../../platform/process.ts";
import { writeLauncher } from "../../platform/self.ts";
import type { Team } from "../../store/team.ts";
import { applyPlanText } from "../../workflow/apply-plan.ts";
import { setUpTeam } from "../../workflow/set-up.ts";
import { DEMO_CHECK, DEMO_PLAN } from "./program.ts";

/** Sets the demo's team up in a scratch folder. It reads none of the user's git settings and writes nowhere else. */
export async function stageDemo(outer: Host, paceMs: number): Promise<Team> {
  const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "teamwork-demo-" }));
  const cwd = `${scratch}/calc`;
  replaceFile(`${cwd}/package.json`, '{ "type": "module" }\n');
  replaceFile(`${scratch}/gitconfig`, "");
  writeLauncher(`${scratch}/bin`);
  const env = {
    ...Object.fromEntries(Object.entries(outer.env).filter(([name]) => !/^(TEAMWORK|GIT)_/.test(name))),
    PATH: `${scratch}/bin${PATH_DELIMITER}${outer.env.PATH}`,
    GIT_CONFIG_GLOBAL: `${scratch}/gitconfig`,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: scratch,
    TEAMWORK_STATE_DIR: `${scratch}/state`,
  };
  const { team } = await setUpTeam({ ...outer, cwd, env }, {}, {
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
