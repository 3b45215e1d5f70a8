/** Installs the agent CLIs that the slow tests drive into `.cache/harnesses`. Does nothing when they are there. */
import { join } from "pathe";
import { runInteractive } from "../lib/platform/process.ts";

/** These CLIs change weekly, so the tests name the versions that the drivers are known to work with. */
export const PINNED = {
  claude: ["@anthropic-ai/claude-code", "2.1.358"],
  codex: ["@openai/codex", "0.177.4"],
  pi: ["@earendil-works/pi-coding-agent", "1.11.0"],
  gemini: ["@google/gemini-cli", "0.72.0"],
  opencode: ["opencode-ai", "1.19.5"],
  copilot: ["@github/copilot", "1.0.102"],
  // pi needs a newer Node than many machines have.
  node: ["node", "22.24.0"],
} as const;

const FOLDER = join(import.meta.dirname!, "../.cache/harnesses");

/** The folder that holds the installed programs. */
export const HARNESS_BIN: string = join(FOLDER, "node_modules/.bin");

async function npm(...args: string[]): Promise<void> {
  const code = await runInteractive(["npm", ...args, "--loglevel=error"], { cwd: FOLDER, env: Deno.env.toObject() });
  if (code !== 0) throw new Error(`npm ${args[0]} failed in ${FOLDER} with exit code ${code}`);
}

/** Installs the pinned versions, unless an earlier call finished doing so. */
export async function installHarnesses(): Promise<void> {
  const manifest = JSON.stringify({ private: true, dependencies: Object.fromEntries(Object.values(PINNED)) });
  await Deno.mkdir(FOLDER, { recursive: true });
  using receipt = await Deno.open(join(FOLDER, "installed.json"), { create: true, write: true });
  await receipt.lock(true);
  if (await Deno.readTextFile(join(FOLDER, "installed.json")) === manifest) return;
  await receipt.truncate();
  console.log(`Installing the agent CLIs (about 1.5 GB) into ${FOLDER}`);
  await Deno.writeTextFile(join(FOLDER, "package.json"), manifest);
  await npm("install", "--ignore-scripts", "--no-audit", "--no-fund");
  // Only these three need their install script, which puts the binary for this system in place.
  await npm("rebuild", PINNED.claude[0], PINNED.opencode[0], PINNED.node[0]);
  await receipt.write(new TextEncoder().encode(manifest));
}

if (import.meta.main) await installHarnesses();
