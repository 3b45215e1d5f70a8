import type { Mode } from "../engine/mode.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import type { Env } from "../platform/host.ts";
import { findExecutable } from "../platform/process.ts";
import type { Driver, HarnessEvent, Launch, Session } from "./driver.ts";
import { withoutParentMarkers } from "./environment.ts";
import { BUILT_IN, type Harness, type HarnessFacts } from "./known.ts";
import { askHarness, versionOf } from "./probe.ts";
import type { Place } from "./spawn.ts";

export type { HarnessFacts };

const harnesses: Harness[] = [...BUILT_IN];

function lookUp(name: string): Harness | undefined {
  const wanted = name.toLowerCase().replaceAll("_", "-");
  return harnesses.find((harness) => harness.name === wanted || harness.aliases.includes(wanted));
}

function resolve(text: string): { harness: Harness; version?: string } {
  const [, name, version] = /^([^@]*)(?:@(.*))?$/s.exec(text)!;
  const harness = lookUp(name);
  if (!harness) {
    const hint = `Choose one of: ${harnesses.map(({ name }) => name).join(", ")}.`;
    throw new Refusal("unknown-harness", `there is no harness named ${JSON.stringify(name)}`, hint, EXIT.usage);
  }
  if (version !== undefined && !(harness.executable && /^\d[\w.+-]*$/.test(version))) {
    const hint = harness.executable ? `Write it like ${harness.name}@2.1.0.` : `Write ${harness.name} alone.`;
    const message = `${JSON.stringify(version)} is not a version of ${harness.name}`;
    throw new Refusal("bad-harness-version", message, hint, EXIT.usage);
  }
  return { harness, version };
}

/** Reads `HARNESS` or `HARNESS@VERSION`, where HARNESS may be an alias. Refuses anything else. */
export function parseHarness(text: string): { name: string; version?: string } {
  const { harness: { name }, version } = resolve(text);
  return version === undefined ? { name } : { name, version };
}

/** What a harness can do. Like every function here, it takes whatever {@link parseHarness} does. */
export function harnessFacts(harness: string): HarnessFacts {
  const { load: _load, attachArgs: _attachArgs, models: _models, ...facts } = resolve(harness).harness;
  return facts;
}

/** Every harness, installed or not. */
export function allHarnesses(): HarnessFacts[] {
  return harnesses.map(({ name }) => harnessFacts(name));
}

/** Adds a harness for the life of this process. A fact that is left out is taken as "cannot". */
export function registerHarness(name: string, driver: Driver, facts: Partial<Omit<HarnessFacts, "name">> = {}): void {
  for (const word of [name, ...facts.aliases ?? []]) {
    if (!/^[a-z][a-z0-9-]*$/.test(word) || lookUp(word)) {
      const hint = "Use a new name made of lower-case letters, digits and hyphens.";
      throw new Refusal("bad-harness-name", `${JSON.stringify(word)} is taken or is not a harness name`, hint);
    }
  }
  harnesses.push({
    aliases: [],
    tested: false,
    readOnly: false,
    steering: "none",
    resumes: false,
    reports: "unknown",
    mcp: false,
    ...facts,
    name,
    load: () => Promise.resolve(driver),
  });
}

function installHint(harness: Harness, version?: string): string {
  if (!harness.package) return `Install ${harness.name} and put \`${harness.executable}\` on PATH`;
  return `Run \`npm install -g ${harness.package}${version ? `@${version}` : ""}\``;
}

function assertInstalled(harness: Harness, env: Env): void {
  if (!harness.executable || findExecutable(harness.executable, env)) return;
  throw new Refusal(
    "harness-not-installed",
    `${harness.name} is not installed: \`${harness.executable}\` is not on PATH`,
    `${installHint(harness)}, or pick a harness that \`teamwork doctor\` finds.`,
  );
}

/** Refuses an unknown harness, or a mode that it cannot enforce, wherever it is to run. */
export function assertMode(harness: string, mode: Mode): void {
  const { name, readOnly } = resolve(harness).harness;
  if (mode !== "plan" || readOnly) return;
  const able = harnesses.filter(({ readOnly }) => readOnly).map(({ name }) => name).join(", ");
  throw new Refusal(
    "mode-not-enforceable",
    `mode plan is read-only, and ${name} cannot be kept from writing`,
    `Pass \`--mode edit\`, or use one of: ${able}.`,
  );
}

/** Refuses a harness that is unknown, cannot enforce the mode, or is not on the `PATH` of `env`. Starts nothing. */
export function assertLaunchable(harness: string, mode: Mode, env: Env): void {
  assertMode(harness, mode);
  assertInstalled(resolve(harness).harness, env);
}

/** A harness that is on PATH. That does not mean it is logged in. */
export interface InstalledHarness extends HarnessFacts {
  path: string;
  /** Absent when the program did not tell. */
  version?: string;
}

/** The harnesses on the `PATH` of `env`. Starts nothing. */
export function harnessesOnPath(env: Env): InstalledHarness[] {
  return allHarnesses().flatMap((facts) => {
    const path = facts.executable && findExecutable(facts.executable, env);
    return path ? [{ ...facts, path }] : [];
  });
}

/** The harnesses on the `PATH` of `env`, each asked for its version. */
export function installedHarnesses(env: Env): Promise<InstalledHarness[]> {
  return Promise.all(
    harnessesOnPath(env).map(async (found) => {
      const version = await versionOf(found.path, { cwd: ".", env }).catch(() => undefined);
      return { ...found, version };
    }),
  );
}

/** The model ids that a harness offers. Refuses when it has no way to list them. */
export async function listModels(name: string, place: Place): Promise<string[]> {
  const { harness } = resolve(name);
  if (!harness.models || !harness.executable) {
    const hint = "Take the id from its own documentation, or leave the model unset to use its default.";
    throw new Refusal("models-not-listable", `${harness.name} has no command that lists its models`, hint);
  }
  if (!place.spawn) assertInstalled(harness, place.env);
  return harness.models.parse(await askHarness([harness.executable, ...harness.models.args], place));
}

/** The argv that opens a session in the harness's own interactive interface. Run it in the session's folder. */
export function attachCommand(name: string, sessionId: string): string[] {
  const { harness } = resolve(name);
  if (!harness.attachArgs || !harness.executable) {
    const hint = "Reach the agent with `teamwork send` instead.";
    throw new Refusal("cannot-attach", `${harness.name} has no interactive session to open`, hint);
  }
  return [harness.executable, ...harness.attachArgs(sessionId)];
}

async function assertVersion(harness: Harness, pinned: string, place: Place): Promise<void> {
  const found = harness.executable && await versionOf(harness.executable, place);
  if (found === pinned || found?.startsWith(`${pinned}.`)) return;
  throw new Refusal(
    "harness-version-mismatch",
    `${harness.name}@${pinned} was asked for, but the one on PATH is ${found ?? "of an unknown version"}`,
    `${installHint(harness, pinned)}, or drop @${pinned}.`,
  );
}

/** Starts an agent. Refuses, having started no agent, when the harness cannot run as asked. */
export async function launch(name: string, options: Launch, emit: (event: HarnessEvent) => void): Promise<Session> {
  const { harness, version = options.version } = resolve(name);
  assertMode(name, options.mode);
  if (!options.spawn) assertInstalled(harness, options.env);
  // Some harnesses trust an inherited PWD over their real working directory.
  const prepared = { ...options, env: { ...withoutParentMarkers(options.env), PWD: options.cwd } };
  if (version) await assertVersion(harness, version, prepared);
  return (await harness.load())(prepared, emit);
}
