import { Refusal } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import { discardKeptLedger, restoreLedger } from "../../store/ledger-restore.ts";
import { lostTeams, requireTeam } from "../../store/require-team.ts";
import { defineCommand } from "../_core/command.ts";
import { flag } from "../_core/fields.ts";

export default defineCommand({
  summary: "Bring back a deleted or replaced ledger from git's directory",
  details: "Git's own directory holds a hard link to each ledger, which outlives git clean -fdx. Every record comes " +
    "back; Settings.json, logs and artifacts do not. Without --team, every lost team is restored.",
  examples: ["teamwork ledger restore", "teamwork ledger restore --discard"],
  input: { discard: flag("Give the kept ledger up instead, so that the team can start afresh") },
  async run({ discard }, { host, selection, io }) {
    if (discard && host.env.TEAMWORK_AGENT) {
      throw new Refusal("launched-agent", "a launched agent cannot discard a ledger", "Leave out --discard.");
    }
    const lost = lostTeams(host, selection);
    const teams = [];
    for (const team of lost.length > 0 ? lost : [requireTeam(host, selection, io.progress)]) {
      teams.push(await (discard ? discardKeptLedger : restoreLedger)(team));
    }
    return { teams };
  },
  text: ({ teams }, { discard }) =>
    teams.flatMap(({ team, records, setAside }) => [
      `${discard ? "gave up" : "restored"} ${plural(records, "record")} of team ${team}`,
      setAside && `  ${discard ? "they are" : "the ledger that was in the way is"} now in ${setAside}`,
      !discard && `  write its guides and settings again with: teamwork init --team ${team}`,
    ]),
});
