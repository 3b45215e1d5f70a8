import { teamRecord } from "../../engine/team.ts";
import { cut } from "../../engine/text.ts";
import { exists } from "../../platform/files.ts";
import { defineCommand } from "../_core/command.ts";
import { projectTeams } from "../_shared/project-teams.ts";
import { FLOW, FLOW_ID, flowStatus, progressOf } from "./_flow.ts";

export default defineCommand({
  summary: "List the project's flows",
  examples: ["teamwork flow list"],
  input: {},
  async run(_input, context) {
    const flows = await Promise.all(
      projectTeams(context).filter((team) => exists(team.paths.ledger)).map((team) =>
        team.read((state) => {
          const flow = state.get(FLOW, FLOW_ID);
          if (!flow) return [];
          const { goal } = teamRecord(state);
          return [{ project: flow.name, mode: flow.mode, status: flowStatus(state), goal, ...progressOf(state) }];
        })
      ),
    );
    return { flows: flows.flat() };
  },
  text: ({ flows }) =>
    flows.length === 0
      ? ["No flows. Create one with: teamwork flow init NAME"]
      : flows.map(({ project, mode, status, finished, total, goal }) => [
        project,
        mode,
        status,
        `${finished}/${total}`,
        cut(goal, 60),
      ]),
});
