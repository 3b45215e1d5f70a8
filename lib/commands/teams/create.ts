import { resolve } from "pathe";
import { DEVICE_POOL, DEVICE_POOL_ID } from "../../engine/device-pool.ts";
import { Refusal } from "../../engine/refusal.ts";
import { put } from "../../engine/state.ts";
import { requireLine } from "../../engine/text.ts";
import { requireDevice } from "../../harness/devices/registry.ts";
import { defaultTeamName, setCurrentTeam } from "../../store/locate.ts";
import { Team } from "../../store/team.ts";
import { requireFolder, setUpTeam } from "../../workflow/set-up.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { flag, list, optional, text } from "../_core/fields.ts";
import { WORKPLACE, WORKPLACE_ID, workplaceOf } from "./_team.ts";

/** A team of `init`, `run` or `quick-start` stays the current one. */
async function becomeCurrent(team: Team): Promise<void> {
  const current = defaultTeamName(team.project);
  const yields = current === undefined ||
    await new Team(team.host, team.project, current).read(workplaceOf).catch(() => undefined);
  if (yields) setCurrentTeam(team);
}

export default defineCommand({
  summary: "Start a new team, to which you add teammates",
  details: "Such a team lands nothing by itself: work stays in the checkout, or on each teammate's branch.",
  examples: ["teamwork teams create my-feature", "teamwork teams create my-feature --enable-worktrees"],
  args: ["team"],
  input: {
    team: text("The team's name"),
    goal: optional(text("What the team is for; every teammate is told")),
    check: optional(text("A command that every writing teammate's work must pass")),
    enableWorktrees: flag("Give each writing teammate a branch and a worktree of its own"),
    useWorktree: optional(text("An existing checkout that all teammates share")),
    devices: optional(list("The devices over which teammates are spread")),
    repo: optional(text("The URL or path from which devices get the code")),
  },
  async run({ team: name, goal, check, enableWorktrees, useWorktree, devices = [], repo }, { host, selection }) {
    if (enableWorktrees && useWorktree !== undefined) {
      throw usageError("teams create", "--enable-worktrees and --use-worktree exclude each other");
    }
    requireLine(name, "the team's name");
    for (const device of devices) requireDevice(host.env, device);
    const checkout = useWorktree === undefined
      ? null
      : requireFolder(host, { project: resolve(host.cwd, useWorktree) });
    const named = { ...selection, team: name };
    const { team, created, notes } = await setUpTeam(host, named, { docs: false, git: "if-present", record: { goal } });
    if (!created) {
      const hint = `Add to it with teamwork teams add ${name}, or end it with teamwork teams disband ${name}`;
      throw new Refusal("team-exists", `there is a team ${team.name} already`, hint);
    }
    if (check) await setUpTeam(host, named, { docs: false, git: "if-present", policy: { check } });
    const pool = { devices, repo: repo ?? null };
    await team.write(team.identity(), (draft) =>
      draft.record(
        { action: "team.workplace", target: team.name },
        put(WORKPLACE, WORKPLACE_ID, { worktrees: enableWorktrees, checkout }),
        ...devices.length > 0 || repo ? [put(DEVICE_POOL, DEVICE_POOL_ID, pool)] : [],
      ));
    await becomeCurrent(team);
    return { team: team.name, worktrees: enableWorktrees, checkout, ...pool, notes };
  },
  text: ({ team, notes }, input) => [
    `Created team ${team}. Add a teammate: teamwork teams add ${input.team} HARNESS "TASK" --name NAME`,
    ...notes,
  ],
});
