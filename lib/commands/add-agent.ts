import { resolve } from "pathe";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { agentId, findAgent, validAgentName } from "../engine/roster.ts";
import type { State } from "../engine/state.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { flag, optional, text, workspace } from "./_core/fields.ts";
import { type Document, lineOf, parseDocument, readDocument, textField } from "./_seats/document.ts";
import { proveDead } from "./_seats/recreate.ts";
import { fileSettings, refuseConflicts, ROLE_FIELDS, typedSettings, withSettings } from "./_seats/role-file.ts";
import { assertSeatsStart, compileSeat } from "./_seats/seat.ts";
import { changingSeats, startedSeatLines, startSeats } from "./_seats/start-seats.ts";
import { rolePathFor, seatingOf } from "./_seats/team-folder.ts";

function refuseTaken(state: State, name: string): void {
  if (!findAgent(state, name)) return;
  const hint = `Choose another name, or start that one with: teamwork start-agent ${name}`;
  throw new Refusal("name-taken", `the team has an agent ${name} already`, hint);
}

function requireRoleFile(path: string): Document {
  const file = readDocument(path);
  if (file) return file;
  throw new Refusal("no-role-file", `there is no ${path}`, "Correct --role-file.", EXIT.usage);
}

function refuseOtherName(file: Document, name: string): void {
  const key = textField(file, "agent_id") ? "agent_id" : "name";
  const declared = textField(file, key);
  if (declared === undefined || agentId(declared) === agentId(name)) return;
  const message = `${file.path}:${lineOf(file, key) ?? 1}: ${key} ${declared} conflicts with the name ${name}`;
  throw new Refusal("conflict", message, "Nothing was changed. Use one name in both.");
}

function requireChoices(file: Document): void {
  const { provider, bypass } = fileSettings(file);
  const missing = [!provider && "--provider HARNESS", !bypass && "--bypass true|false"].filter(Boolean);
  if (missing.length === 0) return;
  const hint = `These are your choices. Add ${missing.join(" and ")}, or put them in the role file.`;
  throw new Refusal("choice-missing", "a new agent needs an explicit provider and bypass", hint, EXIT.usage);
}

function refuseOverwrite(source: Document, file: Document): void {
  const present = readDocument(file.path);
  if (!present || present.text === source.text || present.text === file.text) return;
  throw new Refusal("in-the-way", `${file.path} exists already`, "Leave out --role-file to use it, or move it away.");
}

export default defineCommand({
  summary: "Add an agent to the team, and start it",
  details: "Provider and bypass must be given, here or in the role file; where both say something, they must agree. " +
    "The role file is copied into the team's agents folder, and the original stays as it is.",
  examples: [
    'teamwork add-agent analyst --provider pi --bypass true --prompt "Analyze the proposed change"',
    "teamwork add-agent auditor --role-file roles/auditor.md",
  ],
  args: ["agent"],
  input: {
    agent: text("Its name"),
    roleFile: optional(text("A Markdown file with its settings and standing instructions")),
    ...ROLE_FIELDS,
    force: flag("With --role-file, replace an agent whose processes are known to be dead; it gets a new session"),
    workspace: workspace(),
  },
  async run({ agent, roleFile, force, ...options }, context) {
    if (force && !roleFile) throw usageError("add-agent", "--force needs --role-file");
    const name = validAgentName(agent);
    const typed = typedSettings(options);
    const team = await context.team();
    return changingSeats(team, async () => {
      const { old, roleFolder, cwd } = await team.read((state) => {
        if (!force) refuseTaken(state, name);
        return { old: findAgent(state, name), ...seatingOf(team, state) };
      });
      const makeWay = old && await proveDead(team, old);
      const path = rolePathFor(roleFolder, name);
      const source = roleFile
        ? requireRoleFile(resolve(context.host.cwd, roleFile))
        : readDocument(path) ?? parseDocument(path, "");
      refuseOtherName(source, name);
      refuseConflicts(source, typed);
      const file = withSettings({ ...source, path }, typed);
      requireChoices(file);
      if (!old) refuseOverwrite(source, file);
      const seat = compileSeat(old?.name ?? name, file);
      await assertSeatsStart([seat], team.host.env, cwd);
      return startSeats(team, [seat], makeWay ?? ((draft) => refuseTaken(draft, name)));
    });
  },
  text: startedSeatLines,
});
