/**
 * Real agent CLIs in a scratch home, with dummy keys and a scripted model.
 *
 * ```ts
 * await using rig = await startRig("claude", "codex");
 * rig.script(({ prompt, step }) =>
 *   prompt.includes("Review") ? { say: "VERDICT: pass" } : step === 0 ? { shell: "touch a" } : { say: "Done." }
 * );
 * // Start Teamwork, or a driver, with exactly `rig.env`, on a repository below `rig.dir`.
 * ```
 */
import { dirname, join } from "pathe";
import { findExecutable } from "../../lib/platform/process.ts";
import { HARNESS_BIN } from "../../scripts/install-harnesses.ts";
import { MODELS, startModel } from "./model.ts";

export { type ModelRequest, type Reply, type Script, steps, USAGE_PER_CALL } from "./model.ts";

export const HARNESSES = ["claude", "codex", "pi", "gemini", "opencode", "copilot"];

/** All that is on PATH besides the chosen harnesses, so that none of the machine's own is ever found. */
const TOOLS = ("sh bash env git cat ls mkdir rm mv cp touch sleep echo printf test true false grep sed awk head tail " +
  "wc sort tr cut dirname basename uname which id ps pgrep setsid find xargs diff chmod mktemp date").split(" ");

const CACHE = join(HARNESS_BIN, "../../unpacked");
const KEY = "dummy-key";

/** Each harness's variables and files. Retries are cut short, so that errors show at once. */
const SETUP = {
  claude: ({ url }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_MODEL: MODELS.claude,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "1",
    },
  }),
  codex: ({ codexUrl }) => ({
    env: { MOCK_KEY: KEY },
    files: {
      ".codex/config.toml": `model = "${MODELS.codex}"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

# Otherwise the sandbox would let an agent write anywhere in the scratch folder.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[model_providers.mock]
name = "mock"
base_url = "${codexUrl}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 1
`,
    },
  }),
  pi: ({ url }) => ({
    env: { PI_OFFLINE: "1" },
    files: {
      ".pi/agent/models.json": {
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: KEY,
            models: [{ id: MODELS.pi, cost: { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 } }, {
              id: `${MODELS.pi}-b`,
            }],
          },
        },
      },
      ".pi/agent/settings.json": {
        defaultProvider: "mock",
        defaultModel: MODELS.pi,
        retry: { maxRetries: 1, baseDelayMs: 10 },
      },
    },
  }),
  gemini: ({ url }) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: MODELS.gemini },
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { maxAttempts: 1, enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  }),
  opencode: ({ url }) => ({
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    },
    files: {
      ".npmrc": "offline=true\n",
      ".config/opencode/opencode.json": {
        $schema: "https://opencode.ai/config.json",
        model: `mock/${MODELS.opencode}`,
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: {
              [MODELS.opencode]: { cost: { input: 1, output: 2 }, limit: { context: 200_000, output: 8000 } },
              [`${MODELS.opencode}-b`]: {},
            },
          },
        },
      },
    },
  }),
  copilot: ({ url }) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: MODELS.copilot,
      // It would otherwise unpack itself into every scratch home.
      COPILOT_PKG_CACHE_HOME: CACHE,
    },
  }),
};

/** Sets up the named harnesses. Disposing of the result stops the model and removes the scratch folder. */
export async function startRig(...harnesses: string[]) {
  const dir = await Deno.realPath(await Deno.makeTempDir({ prefix: "teamwork-rig-" }));
  const [home, bin] = [join(dir, "agent home"), join(dir, "bin")];
  await Deno.mkdir(bin);
  const link = (name, target) => Deno.symlink(target, join(bin, name));
  await link("deno", Deno.execPath());
  for (const name of ["node", ...harnesses]) await link(name, await Deno.realPath(join(HARNESS_BIN, name)));
  for (const name of TOOLS) {
    const path = findExecutable(name, Deno.env.toObject());
    if (path) await link(name, path);
  }

  const model = await startModel();
  const env: Record<string, string> = {
    HOME: home,
    PATH: bin,
    SHELL: join(bin, "bash"),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    DENO_NO_UPDATE_CHECK: "1",
    NODE_COMPILE_CACHE: CACHE,
    ...(Deno.env.has("DENO_DIR") && { DENO_DIR: Deno.env.get("DENO_DIR") }),
  };
  const files: Record<string, string> = {};
  /** Writes a file below the scratch home. */
  const configure = async (path: string, content: string | object) => {
    files[join(home, path)] = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    await Deno.mkdir(dirname(join(home, path)), { recursive: true });
    await Deno.writeTextFile(join(home, path), files[join(home, path)]);
  };
  await configure(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
  for (const name of harnesses) {
    const setup = SETUP[name](model);
    Object.assign(env, setup.env);
    for (const [path, content] of Object.entries(setup.files ?? {})) await configure(path, content);
  }

  return {
    dir,
    home,
    /** The only folder on PATH. */
    bin,
    env,
    /** The configuration files as they were written, by path. */
    files,
    configure,
    /** Every request that the script has answered. */
    requests: model.requests,
    /** Replaces the model's script. */
    script: model.script,
    async [Symbol.asyncDispose]() {
      await model.stop();
      await Deno.remove(dir, { recursive: true });
    },
  };
}
