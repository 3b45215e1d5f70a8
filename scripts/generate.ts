// Writes the files that are derived from the commands' declarations. With --check, fails if one is out of date.
import { readText } from "../lib/platform/files.ts";
import { runProcess } from "../lib/platform/process.ts";
import { registrySource } from "./registry.ts";

const ROOT = `${import.meta.dirname}/..`;

async function publish(path: string, source: string): Promise<void> {
  const formatter = [Deno.execPath(), "fmt", `--ext=${path.split(".").at(-1)}`, "-"];
  const { code, stdout, stderr } = await runProcess(formatter, { cwd: ROOT, env: Deno.env.toObject(), stdin: source });
  if (code !== 0) throw new Error(stderr);
  if (readText(`${ROOT}/${path}`) === stdout) return;
  if (!Deno.args.includes("--check")) return Deno.writeTextFileSync(`${ROOT}/${path}`, stdout);
  console.error(`${path} is out of date. Run: deno task generate`);
  Deno.exitCode = 1;
}

await publish("lib/commands/_registry.ts", registrySource());
// These two load the table of commands, so they are imported only once it is written.
await publish("docs/cli.md", await (await import(import.meta.resolve("./cli-reference.ts"))).cliReferenceSource());
await publish(
  "lib/commands/_types.ts",
  await (await import(import.meta.resolve("./command-types.ts"))).commandTypesSource(),
);
