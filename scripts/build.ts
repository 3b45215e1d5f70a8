// Bundles the program into a self-contained folder: `deno task build [FOLDER]`.
import { dirname, resolve } from "pathe";
import { build as bundle, type ChunkingContext, type Plugin } from "rolldown";

const ROOT = resolve(import.meta.dirname!, "..");

/** Gives `import … with { type: "text" }` the file's text. */
const textImports: Plugin = {
  name: "text-imports",
  transform: {
    filter: { code: /with \{ type: "text" \}/ },
    handler: (code) => code.replace(/(from "[^"]+)" with \{ type: "text" \}/g, '$1?text"'),
  },
  resolveId: { filter: { id: /\?text$/ }, handler: (path, importer) => resolve(dirname(importer!), path) },
  load: {
    filter: { id: /\?text$/ },
    handler: (path) => ({ code: Deno.readTextFileSync(path.replace(/\?text$/, "")), moduleType: "text" }),
  },
};

/**
 * Deno reads every file that a literal `import()` names before it starts, so the names are hidden from it. A hidden
 * file takes read permission, though: the record commands stay in view, so that they need none outside the project.
 */
const lazyImports: Plugin = {
  name: "lazy-imports",
  generateBundle(_options, files): void {
    for (const file of Object.values(files)) {
      if (file.type !== "chunk") continue;
      file.code = file.code.replace(/\bimport\((["`]\.\/(?!(?:parts\/)?records-)[^"`]+["`])\)/g, "import(String($1))");
    }
  },
};

/** The commands that agents run most. They load with the entry. */
const HOT = /lib\/commands\/task\/(add|next|list|show)\.ts$/;

/** What makes a command more than a record command: it starts processes, or needs a large library. */
const HEAVY = /lib\/platform\/process\.ts$|lib\/workflow\/skill-embedded\.ts$|node_modules\/(?!\.deno|pathe)/;

function isRecordCommand(id: string, graph: ChunkingContext): boolean {
  if (!/lib\/(commands|store\/views)\/[^_]+\.ts$/.test(id)) return false;
  const reached = new Set([id]);
  for (const module of reached) graph.getModuleInfo(module)?.importedIds.forEach((next) => reached.add(next));
  return ![...reached].some((module) => HEAVY.test(module));
}

/** Builds into a folder, whose entry is `teamwork.js`. Each command loads only the files that it needs. */
export async function build(folder: string): Promise<void> {
  await Deno.remove(`${folder}/parts`, { recursive: true }).catch(() => {});
  await bundle({
    cwd: ROOT,
    input: { teamwork: "main.ts" },
    // For "node", every file would import node:module, which alone takes longer than a quick command.
    platform: "neutral",
    resolve: { conditionNames: ["node", "import", "default"], mainFields: ["module", "main"] },
    external: /^node:/,
    transform: { define: { BUNDLED: "true" } },
    preserveEntrySignatures: false,
    plugins: [textImports, lazyImports],
    output: {
      dir: folder,
      format: "esm",
      minify: true,
      chunkFileNames: "parts/[name]-[hash].js",
      codeSplitting: {
        groups: [
          {
            name: "core",
            test: (id) => HOT.test(id) || id.endsWith("lib/cli/cli.ts") || id.endsWith("lib/cli/terminal.ts"),
          },
          { debugName: "records", name: (id, graph) => isRecordCommand(id, graph) ? "records" : null },
        ],
      },
    },
  });
}

if (import.meta.main) await build(resolve(Deno.args[0] ?? `${ROOT}/dist`));
