import { AGENTS } from "../../lib/engine/roster.ts";
import { RUNS } from "../../lib/engine/run.ts";
import { unlessDiskFails } from "../../lib/platform/files.ts";
import { eventually, Sandbox } from "./sandbox.ts";

/** A role file for a seat that is a shell command. */
export const roleFile = (command = "cat", bypass = false, body = "Review the change.") =>
  `---\nprovider: command\ndangerously_skip_permissions: ${bypass}\ncommand: ${
    JSON.stringify(command)
  }\n---\n${body}\n`;

/** A repository with a team's folder that holds these role files. Use it with `await using`. */
export function seatBox(roles = { "reviewer.md": roleFile() }, teamFile = "Keep the product correct.\n") {
  const box = Sandbox.repository();
  box.write({ ".team/current/TEAM.md": teamFile });
  box.write(roles, `${box.project}/.team/current/agents`);
  box.role = (name) =>
    new TextDecoder("utf-8", { ignoreBOM: true })
      .decode(Deno.readFileSync(`${box.project}/.team/current/agents/${name}.md`));
  box.agent = async (name, team) => (await box.team(team)).read((state) => state.get(AGENTS, name));
  box.runs = async (team) => (await box.team(team)).read((state) => state.list(RUNS));
  box.ledger = () => box.read(".pi/Teamwork/Teams/Current/Ledger.jsonl");
  box.ask = async (to, text = "Hello") => (await box.json(["send", to, text, "--wait", "60"])).message.answer;
  box[Symbol.asyncDispose] = async () => {
    await box.run("shutdown");
    // A supervisor that is leaving takes one last look at the ledger.
    await eventually(() => unlessDiskFails(() => (box[Symbol.dispose](), true)), 5000);
  };
  return box;
}
