import { refuseLaunched, resolveActor } from "../../engine/actor.ts";
import { messageOf } from "../../engine/refusal.ts";
import { lookAtPullRequests, type Reaction, reportLimit } from "../../supervisor/pr-watch.ts";
import { supervisorProcess } from "../../supervisor/supervisor-file.ts";
import { Alarm } from "../../supervisor/alarm.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, integer, list, optional, text, withDefault } from "../_core/fields.ts";
import { intervalSeconds } from "../_shared/interval.ts";
import { openNamed, TEAM_FIELD } from "./_team.ts";

const ACTIONS: Record<Reaction["action"], string> = {
  "none": "nothing new",
  "resumed": "its author was told of a red check or a comment",
  "task-added": "a task was added for a red check or a comment",
  "limit-reached": "it has news, but its rounds are used up (--max-rounds)",
  "pushed": "the follow-up was pushed",
  "unpushed": "a follow-up is ready; push it, or pass --push",
};

const describe = ({ url, author, action }: Reaction): string =>
  `${url}${author ? ` (${author})` : ""}: ${ACTIONS[action]}`;

export default defineCommand({
  summary: "Watch the team's pull requests, and resume an author once for each red run or new comment",
  details: "It reads, through gh, the open pull requests of the teammates' branches and the one that publish opened. " +
    "It ends when none is open and the team is idle.",
  examples: ["teamwork teams pr-watch my-feature", "teamwork teams pr-watch my-feature --push --interval 5m"],
  args: ["team"],
  input: {
    team: TEAM_FIELD,
    once: flag("Look once, and end"),
    interval: withDefault(text("The time between looks"), "1m"),
    push: flag("Push each follow-up once its checks have passed"),
    maxRounds: withDefault(integer("How often one pull request may set an agent to work; 0 lifts the limit"), 5),
    trust: optional(list("Logins whose comments count, besides owners, members and collaborators")),
  },
  async run({ team: name, once, interval, trust = [], ...options }, context) {
    const pauseMs = intervalSeconds("teams pr-watch", interval) * 1000;
    const team = await openNamed(context, name);
    await team.read((state) => refuseLaunched(resolveActor(state, team.identity()), "watch pull requests"));
    const terms = { ...options, trust };
    const signal = context.io.interrupted();
    using alarm = new Alarm(signal);
    let pullRequests = await lookAtPullRequests(team, terms);
    for (let told: string[] = []; !once && (pullRequests.length > 0 || supervisorProcess(team));) {
      for (const reaction of pullRequests.filter((one) => !told.includes(describe(one)))) {
        context.io.progress(describe(reaction));
        if (reaction.action === "limit-reached") await reportLimit(team, reaction);
      }
      told = pullRequests.map(describe);
      const due = performance.now() + pauseMs;
      while (!signal.aborted && performance.now() < due) await alarm.wait(due - performance.now());
      if (signal.aborted) break;
      // Once it has worked, a failure is most likely the network's.
      pullRequests = await lookAtPullRequests(team, terms).catch((error) => {
        context.io.progress(`could not look, and will try again: ${messageOf(error)}`);
        return pullRequests;
      });
    }
    return { pullRequests };
  },
  text: ({ pullRequests }) => pullRequests.length > 0 ? pullRequests.map(describe) : ["No pull request is open."],
});
