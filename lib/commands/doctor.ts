import { policyOf } from "../engine/policy.ts";
import { asRefusal, EXIT, Refusal } from "../engine/refusal.ts";
import { plural } from "../engine/text.ts";
import { Git } from "../git/git.ts";
import { requireBranch } from "../git/repository.ts";
import { allHarnesses, type HarnessFacts, installedHarnesses } from "../harness/catalog.ts";
import type { Host } from "../platform/host.ts";
import { findProject, startFolder } from "../store/locate.ts";
import { lostTeams } from "../store/require-team.ts";
import { readSettings } from "../store/settings.ts";
import type { Team } from "../store/team.ts";
import { assertStartable } from "../supervisor/readiness.ts";
import { gitOf } from "../workflow/team-git.ts";
import { type Context, defineCommand } from "./_core/command.ts";
import { workspace } from "./_core/fields.ts";
import { paint, paintState } from "./_core/lines.ts";

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

async function check(name: string, examine: () => Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: await examine() };
  } catch (error) {
    const { message, hint } = asRefusal(error);
    return { name, ok: false, detail: `${message.replace(/\.$/, "")}. ${hint}` };
  }
}

async function gitVersion({ cwd, env }: Host): Promise<string> {
  const printed = await new Git(cwd, env).run(["--version"]);
  const [major, minor] = (/(\d+)\.(\d+)/.exec(printed) ?? []).slice(1).map(Number);
  if (major > 2 || (major === 2 && minor >= 38)) return printed;
  throw new Refusal("old-git", `${printed} is too old`, "Install git 2.38 or later.");
}

/** A team that is driven by hand needs no harness. */
function launchability(team: Team): Promise<string> {
  return assertStartable(team).then(() => "every chosen harness can be launched", (error) => {
    if (asRefusal(error).code === "no-harness") return "none has a harness";
    throw error;
  });
}

async function teamChecks(context: Context): Promise<Check[]> {
  const { host, selection } = context;
  const isBare = !findProject(startFolder(host, selection)) && lostTeams(host, selection).length === 0;
  if (isBare && selection.team === undefined) return [{ name: "team", ok: true, detail: "none here" }];
  const opening = context.team();
  const team = await opening.catch((error) => asRefusal(error));
  if (team instanceof Refusal) {
    const isUnchosen = selection.team === undefined && ["unknown-team", "no-team"].includes(team.code);
    return [{ ...await check("team", () => Promise.reject(team)), ok: isUnchosen }];
  }
  return [
    await check("ledger", () => team.replay((state) => `${plural(state.head.n, "record")} verified`)),
    await check("team", async () => {
      readSettings(team);
      const { base } = await team.read(policyOf);
      if (base !== null) await requireBranch(gitOf(team), base);
      return `${team.name}, ${base === null ? "without git" : `on ${base}`}`;
    }),
    await check("agents", () => launchability(team)),
  ];
}

const yesOrNo = (fact: boolean): string => fact ? "yes" : "no";

export default defineCommand({
  summary: "Show the agent CLIs that are installed and what each can do, and check git, the team and its ledger",
  details: "It reads no credentials, so installed does not mean logged in. It exits 1 if a check fails.",
  examples: ["teamwork doctor", "teamwork doctor --workspace . --json"],
  input: { workspace: workspace() },
  async run(_input, context) {
    const [installed, git, ofTeam] = await Promise.all([
      installedHarnesses(context.host.env),
      check("git", () => gitVersion(context.host)),
      teamChecks(context),
    ]);
    const harnesses = allHarnesses().map((facts: HarnessFacts) => {
      const found = installed.find(({ name }) => name === facts.name);
      return { ...facts, installed: found !== undefined, path: found?.path ?? null, version: found?.version ?? null };
    });
    const checks = [git, ...ofTeam];
    return { ok: checks.every(({ ok }) => ok), harnesses, checks };
  },
  text: ({ harnesses, checks }) => [
    ["HARNESS", "INSTALLED", "TESTED", "READ-ONLY", "STEERING", "RESUMES", "REPORTS"].map((word) =>
      paint("bold", word)
    ),
    ...harnesses.map(({ name, executable, installed, version, tested, readOnly, steering, resumes, reports }) => [
      name,
      installed ? paint("green", version ?? "gave no version") : paint("dim", executable ? "no" : "with --command"),
      yesOrNo(tested),
      yesOrNo(readOnly),
      steering,
      yesOrNo(resumes),
      reports,
    ]),
    paint("dim", "Installed does not mean logged in. Tested means that our tests run the real program."),
    "",
    ...checks.map(({ name, ok, detail }) => [paintState(ok ? "ok" : "failed"), name, detail]),
    !harnesses.some(({ installed }) => installed) &&
    "No agent CLI is on PATH. Install one, such as claude or codex, and log in to it. teamwork demo needs none.",
  ],
  exitCode: ({ ok }) => ok ? EXIT.ok : EXIT.error,
});
