// Bundles the dashboard's page into the file that the server embeds: `deno task generate`.
import { resolve } from "pathe";
import { build } from "rolldown";

const ROOT = resolve(import.meta.dirname!, "..");

/** It is named as text, so that no tool takes it for a module of this program. */
export const PAGE_BUNDLE = `${ROOT}/lib/web/generated/page.js.txt`;

/** The page's script, as its sources are now. */
export async function pageScript(): Promise<string> {
  const licence = Deno.readTextFileSync(`${ROOT}/node_modules/preact/LICENSE`).trim();
  const { output: [script] } = await build({
    cwd: ROOT,
    input: "lib/web/page/main.tsx",
    platform: "browser",
    treeshake: { moduleSideEffects: false },
    write: false,
    output: {
      format: "esm",
      minify: true,
      postBanner: `/* Generated from lib/web/page by "deno task generate". It includes Preact:\n\n${licence}\n*/`,
    },
  });
  return script.code;
}

if (import.meta.main) Deno.writeTextFileSync(PAGE_BUNDLE, await pageScript());
