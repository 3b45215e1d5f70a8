import { bounded } from "../engine/bounds.ts";
import { EXIT } from "../engine/refusal.ts";
import { cut, plural } from "../engine/text.ts";
import { Git } from "../git/git.ts";
import { readAlerts } from "../inspect/scanning-alerts.ts";
import { fileAlerts, routeAlert } from "../inspect/scanning-tasks.ts";
import { findProject, startFolder } from "../store/locate.ts";
import { defineCommand } from "./_core/command.ts";
import { by, flag, limit } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

export default defineCommand({
  summary: "Route the forge's open code-scanning alerts to the roles that own the files",
  details: "It reads every alert through gh. It exits 1 while an error, critical or high alert is open, " +
    "and 2 if the alerts cannot be read.",
  examples: ["teamwork code-scanning", "teamwork code-scanning --commit"],
  input: {
    commit: flag("File a task for each rule and file: P0 if it blocks the release, else P2"),
    limit: limit(100),
    full: flag("Show each alert's description"),
    by: by(),
  },
  async run({ commit, limit, by }, context) {
    const start = startFolder(context.host, context.selection);
    const team = commit || findProject(start) ? await context.team() : undefined;
    const reading = await readAlerts(new Git(team?.project ?? start, context.host.env));
    if ("unreadable" in reading) return reading;
    const found = reading.alerts.sort((a, b) => Number(b.blocking) - Number(a.blocking) || a.number - b.number);
    const alerts = await team?.read((state) => found.map((alert) => routeAlert(state, alert))) ??
      found.map((alert) => routeAlert(undefined, alert));
    const tasks = commit
      ? await team!.write(team!.identity({ by }), (draft) => fileAlerts(draft, alerts, reading.command))
      : [];
    const added = tasks.filter((task) => task.added);
    const [shown, omitted] = bounded(alerts, limit);
    return {
      alerts: shown,
      omitted,
      blocking: alerts.filter((alert) => alert.blocking).length,
      filed: added.length,
      alreadyFiled: tasks.length - added.length,
      tasks: added.slice(0, limit || undefined).map(({ ref, title }) => ({ ref, title })),
    };
  },
  text(result, { commit, full }) {
    if ("unreadable" in result) return [`- cannot verify: unreadable: ${cut(result.unreadable, 600)}`];
    const { alerts, omitted, blocking, filed, alreadyFiled, tasks } = result;
    if (alerts.length === 0) return ["no open alert"];
    return [
      ...alerts.flatMap(({ number, severity, rule, path, line, role, owner, description }) => [
        `${number} [${severity}] ${rule} ${path ?? "-"}:${line ?? "-"} -> ${role}` +
        (role === owner ? "" : ` (for ${owner})`),
        full && description !== "" && `  ${description}`,
      ]),
      omittedNote(omitted),
      ...tasks.map(({ ref, title }) => `filed ${ref} ${title}`),
      `${plural(alerts.length + omitted, "open alert")}, ${blocking} blocking; ` +
      (commit ? `${plural(filed, "task")} filed, ${alreadyFiled} already queued` : "--commit files their tasks"),
    ];
  },
  exitCode: (result) => "unreadable" in result ? EXIT.gate : result.blocking > 0 ? EXIT.error : EXIT.ok,
});
