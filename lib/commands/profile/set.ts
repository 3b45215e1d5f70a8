import { resolve } from "pathe";
import { defined } from "../../engine/state.ts";
import { accountVariables } from "../../harness/accounts.ts";
import { parseHarness } from "../../harness/catalog.ts";
import { changeProfiles, requireProfile } from "../../store/profiles.ts";
import { defineCommand, type Io, usageError } from "../_core/command.ts";
import { choice, list, optional, repeated, text } from "../_core/fields.ts";
import { PROFILE_FIELDS, profileLines, shownProfile } from "./_profile.ts";

const SECRET_BYTES = 32 * 1024;
const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|HEADERS)$/i;

/** No refusal here quotes what was typed: it may be a secret in the wrong place. */
function refuse(message: string): never {
  throw usageError("profile set", message);
}

function variableName(name: string, option: string): string {
  if (!/^[A-Za-z]\w*$/.test(name)) refuse(`${option} needs a variable's name of letters, digits and underscores`);
  if (/^(PATH|PWD|TEAMWORK_.*)$/i.test(name)) refuse("Teamwork sets PATH, PWD and TEAMWORK_ variables itself");
  return name;
}

function plainVariable(assignment: string): [string, string] {
  const [, name, value] = /^([^=]*)=([^\0]*)$/.exec(assignment) ?? refuse("write --env as NAME=VALUE");
  if (!SECRET_NAME.test(variableName(name, "--env"))) return [name, value];
  refuse(`${name} looks like a secret, and others can see a command line; pipe it to: --secret ${name}`);
}

async function secretVariable(name: string, io: Io): Promise<[string, string]> {
  variableName(name, "--secret");
  if (io.ask) refuse("pipe the secret in: a terminal would show it as you type");
  let value = "";
  for await (const part of (io.stdin() as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream())) {
    if ((value += part).length > SECRET_BYTES) refuse(`the secret is over the limit of ${SECRET_BYTES} characters`);
  }
  if (value.trim() === "" || value.includes("\0")) refuse("standard input must hold the secret, as text");
  return [name, value.trim()];
}

function validEndpoint(endpoint: string): string {
  const url = URL.parse(endpoint);
  if (!url || !/^https?:$/.test(url.protocol)) refuse("--endpoint must be an http or https URL");
  if (url.username || url.password || url.search) refuse("--endpoint cannot hold a login or a query; use --secret");
  return endpoint;
}

export default defineCommand({
  summary: "Create or change a named account for a harness",
  details: "Profiles are kept in ~/.teamwork/profiles, for your eyes only. Agents that name no profile take turns on " +
    "all of their harness's profiles, and move to another when one is rate-limited. Logging in is up to you.",
  examples: [
    "teamwork profile set work --provider claude --config-dir ~/.claude-work",
    "teamwork profile set gateway --provider claude --endpoint https://llm.example.com --secret ANTHROPIC_API_KEY",
  ],
  args: ["name"],
  input: {
    ...PROFILE_FIELDS,
    configDir: optional(text("The folder in which the harness keeps this account's login and sessions")),
    endpoint: optional(text("The URL of the model service")),
    env: optional(repeated("A variable that is no secret, as NAME=VALUE")),
    secret: optional(text("The name of a variable whose value is read from standard input")),
    unset: optional(list("Variables to remove")),
    rotate: optional(choice(["true", "false"], "Whether agents that name no profile may use it; at first, true")),
  },
  async run({ name: typed, provider, configDir, endpoint, env = [], secret, unset = [], rotate }, { host, io }) {
    const name = typed.toLowerCase();
    if (!/^[a-z0-9][\w.-]{0,63}$/.test(name)) refuse("NAME is up to 64 ASCII letters, digits, dots and hyphens");
    const harness = parseHarness(provider).name;
    const known = accountVariables(harness);
    const variableFor = (variable: string | undefined, option: string): string =>
      variable ?? refuse(`${option} is not known for ${harness}; use its own settings, or --env`);
    const given = env.map(plainVariable);
    if (configDir) given.push([variableFor(known.folder, "--config-dir"), resolve(host.cwd, configDir)]);
    if (endpoint) given.push([variableFor(known.endpoint, "--endpoint"), validEndpoint(endpoint)]);
    if (secret !== undefined) given.push(await secretVariable(secret, io));
    const saved = await changeProfiles(host.env, harness, (profiles) => {
      const old = profiles.find((profile) => profile.name === name) ?? { name, rotates: true, variables: {} };
      const kept = Object.entries(old.variables).filter(([variable]) => !unset.includes(variable));
      const changes = { rotates: rotate && rotate === "true", variables: Object.fromEntries([...kept, ...given]) };
      return [...profiles.filter((profile) => profile !== old), { ...old, ...defined(changes) }];
    });
    return { profile: shownProfile(harness, requireProfile(saved, harness, name)) };
  },
  text: profileLines,
});
