// Bundles the program into a self-contained folder: `deno task build [FOLDER]`.
import { dirname, resolve } from "pathe";
import { build as bundle, type ChunkingContext, type Plugin } from "rolldown";
import { parseAst } from "rolldown/parseAst";
import { TOPICS } from "../lib/cli/topics.ts";
import { licencesOf } from "./licences.ts";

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
function hideImports(code: string): string {
  return code.replace(/\bimport\((["`]\.\/(?!records-)[^"`]+["`])\)/g, "import(String($1))");
}

/** V8 compiles a function in brackets at once, and only what is compiled at once gets into Deno's code cache. */
function compileAtOnce(code: string): string {
  let [hoisted, rest, from] = ["", "", 0];
  for (const node of parseAst(code).body) {
    if (node.type !== "FunctionDeclaration" || !node.id) continue;
    hoisted += `var ${node.id.name}=(${code.slice(node.start, node.id.start)}${code.slice(node.id.end, node.end)});`;
    rest += `${code.slice(from, node.start)};`;
    from = node.end;
  }
  return hoisted + rest + code.slice(from);
}

const quickStart: Plugin = {
  name: "quick-start",
  generateBundle(_options, files): void {
    for (const file of Object.values(files)) {
      if (file.type === "chunk") file.code = hideImports(file.name === "core" ? compileAtOnce(file.code) : file.code);
    }
  },
};

/** What every command needs, and the commands that agents run most. */
const CORE = /lib\/cli\/(cli|terminal)\.ts$|lib\/commands\/task\/(add|next|list)\.ts$/;

/** What makes a command more than a record command: it starts processes, or needs a large library. */
const HEAVY = /lib\/platform\/process\.ts$|lib\/workflow\/skill-embedded\.ts$|node_modules\/(?!\.deno|pathe)/;

/** The file that a record command or a view goes into: one for each topic of the help. */
function recordsFile(id: string, graph: ChunkingContext): string | null {
  const [, command] = /lib\/(?:commands\/([^_/.]+)|store\/views\/)[^_]*\.ts$/.exec(id) ?? [id];
  if (command === undefined && !id.includes("lib/store/views/")) return null;
  const reached = new Set([id]);
  for (const module of reached) graph.getModuleInfo(module)?.importedIds.forEach((next) => reached.add(next));
  if ([...reached].some((module) => HEAVY.test(module))) return null;
  return `records-${Object.values(TOPICS).findIndex((names) => names.split(" ").includes(command)) + 1}`;
}

/** Builds into a folder, whose entry is `teamwork.js`. Each command loads only the files that it needs. */
export async function build(folder: string): Promise<void> {
  await Deno.remove(`${folder}/parts`, { recursive: true }).catch(() => {});
  const { output } = await bundle({
    cwd: ROOT,
    input: { teamwork: "main.ts" },
    // For "node", every file would import node:module, which alone takes longer than a quick command.
    platform: "neutral",
    resolve: { conditionNames: ["node", "import", "default"], mainFields: ["module", "main"] },
    external: /^node:/,
    transform: { define: { BUNDLED: "true" } },
    preserveEntrySignatures: false,
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    plugins: [textImports, quickStart],
    output: {
      dir: folder,
      format: "esm",
      minify: true,
      chunkFileNames: "parts/[name]-[hash].js",
      codeSplitting: { groups: [{ name: "core", test: CORE }, { debugName: "records", name: recordsFile }] },
    },
  });
  const bundled = output.flatMap((file) => file.type === "chunk" ? file.moduleIds : []);
  Deno.writeTextFileSync(
    `${folder}/LICENSES.txt`,
    `${Deno.readTextFileSync(`${ROOT}/LICENSE`)}\n---\n\n${licencesOf(bundled)}`,
  );
}

if (import.meta.main) await build(resolve(Deno.args[0] ?? `${ROOT}/dist`));
