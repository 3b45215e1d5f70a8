import { Refusal } from "../engine/refusal.ts";
import { findProject } from "../store/locate.ts";
import { BLOCK_OBSTACLES, writeAgentsBlock } from "../workflow/scaffold.ts";
import { requireFolder } from "../workflow/set-up.ts";
import { defineCommand } from "./_core/command.ts";

export default defineCommand({
  summary: "Create or update the Teamwork block in the project's AGENTS.md",
  details: "Only the text between the markers changes. It needs no team, and commits nothing.",
  examples: ["teamwork agents-md"],
  input: {},
  run(_input, { host, selection }) {
    const start = requireFolder(host, selection);
    const project = findProject(start) ?? start;
    const outcome = writeAgentsBlock(host, project);
    const obstacle = BLOCK_OBSTACLES[outcome];
    if (obstacle) throw new Refusal("in-the-way", obstacle, "Make it a UTF-8 file in the project, then try again.");
    return { path: `${project}/AGENTS.md`, outcome };
  },
  text: ({ path, outcome }) => [outcome === "unchanged" ? `${path} is up to date` : `${outcome} ${path}`],
});
