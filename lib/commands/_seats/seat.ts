import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { Refusal } from "../../engine/refusal.ts";
import type { Agent } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { harnessOf } from "../../engine/staffing.ts";
import type { State } from "../../engine/state.ts";
import { harnessFacts } from "../../harness/catalog.ts";
import { versionOf } from "../../harness/probe.ts";
import type { Env } from "../../platform/host.ts";
import { HALT } from "../../supervisor/presence.ts";
import { userSettings } from "../../supervisor/user-settings.ts";
import { chooseHarness } from "../_shared/choose-harness.ts";
import { type Document, faultIn, lineOf, textField } from "./document.ts";
import { asName, choiceFrom, fileSettings, ignoredKeys } from "./role-file.ts";

/** An agent as it is to be started. */
export interface Seat {
  name: string;
  /** Absent where its name decides. */
  role?: string;
  choice: HarnessChoice;
  prompt: string;
  /** Its role file as it is to be saved. An agent that was not made from one has none. */
  file?: Document;
  notes: string[];
}

/** Reads a seat from its role file. `provider` is the user's choice for a file that names none. */
export function compileSeat(name: string, file: Document, provider?: string): Seat {
  const settings = { provider, ...fileSettings(file) };
  if (!settings.provider) {
    const hint = "That is your choice: add a line such as `provider: codex` to its front matter, or pass --provider.";
    throw new Refusal("no-provider", `${file.path} names no provider`, hint);
  }
  const choice = choiceFrom({ ...settings, provider: settings.provider });
  if (choice.command && harnessFacts(choice.harness).executable) {
    throw faultIn(file.path, lineOf(file, "command"), "command is only for the providers command and acp");
  }
  const described = textField(file, "role");
  const role = asName(described);
  // A role that is a description, not a name, still tells the agent what it is.
  const prompt = [!role && described && `Your role: ${described}`, file.body].filter(Boolean).join("\n\n");
  const isLegacy = settings.bypass === undefined;
  const notes = isLegacy ? [`${file.path} has no dangerously_skip_permissions, so ${name} gets no bypass.`] : [];
  return { name, role, choice, prompt, file, notes: [...notes, ...ignoredKeys(file)] };
}

/** Refuses seats that could not be launched. Each harness is run once, for its version: no model is called. */
export async function assertSeatsStart(seats: readonly Seat[], env: Env, cwd: string): Promise<void> {
  const probes = new Map<string, Env>();
  for (const { name, choice, file } of seats) {
    const { harness, model, device } = choice;
    if (harness === "pi" && model && !/.\/./.test(model)) {
      const message = `${file?.path ?? name}: pi needs a qualified model id, CATALOG/MODEL, not ${model}`;
      throw new Refusal("unqualified-model", message, "Find it with: teamwork models --provider pi");
    }
    chooseHarness(harness, choice, env);
    const { executable } = harnessFacts(harness);
    const launch = userSettings(env, choice);
    if (executable && !device) probes.set(executable, launch.env);
  }
  await Promise.all([...probes].map(([executable, env]) => versionOf(executable, { cwd, env })));
}

/** Whether an agent runs, or would for a message: it was started, and neither stopped nor shut down since. */
export function isUp(state: State, agent: Agent): boolean {
  if (state.count(RUNS, { agent: agent.name, status: "running" }) > 0) return true;
  if (agent.stopped || !harnessOf(state, agent)) return false;
  const [halt] = state.events({ target: HALT, limit: 1 });
  const [run] = state.list(RUNS, { agent: agent.name, order: "newest", limit: 1 });
  if (!halt || (run && run.started > halt.ts)) return true;
  return state.events({ target: agent.name, actionPrefix: "agent.", after: halt.n, limit: 1 }).length > 0;
}

/** Refuses a seat whose provider is not the one that the agent has. */
export function refuseOtherProvider(state: State, agent: Agent, { choice, file }: Seat): void {
  const harness = harnessOf(state, agent)?.harness;
  if (!harness || harness === choice.harness) return;
  const message = `${agent.name} runs on ${harness}, and its provider cannot change to ${choice.harness}`;
  const hint = `Add another agent for that, with teamwork add-agent.${file ? ` Its role file is ${file.path}.` : ""}`;
  throw new Refusal("provider-fixed", message, hint);
}

/** Whether starting the seat would change the agent. */
export function differs(state: State, agent: Agent, seat: Seat): boolean {
  const spelled = (choice: HarnessChoice | null): string => JSON.stringify(Object.entries(choice ?? {}).sort());
  return spelled(harnessOf(state, agent)) !== spelled(seat.choice) || agent.prompt !== seat.prompt ||
    agent.role !== (seat.role ?? agent.role);
}

/** The refusal to change an agent that is up. */
export function stillRunning(team: string, name: string): Refusal {
  const hint = `Stop it first: teamwork stop-agent ${team}/${name}`;
  return new Refusal("agent-running", `${name} is running, and starting never restarts an agent`, hint);
}
