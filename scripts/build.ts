// Bundles the program into a self-contained folder: `deno task build [FOLDER]`.
import { dirname, resolve } from "pathe";
import { build as bundle, type InputOptions, type Plugin } from "rolldown";
import { compileAtOnce } from "./compile-at-once.ts";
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

/** Deno reads every file that a literal `import()` names before it starts, so the names are hidden from it. */
function hideImports(code: string): string {
  const hidden = code.replace(/\bimport\((["`]\.\/(?!confined)[^"`]+["`])\)/g, "importPart($1)");
  return hidden === code ? code : `var importPart=(function(path){return import(path)});${hidden}`;
}

/** The commands that agents run most are in the entry itself. */
const BUSIEST = ["add", "next", "list"].map((name) => `import "${ROOT}/lib/commands/task/${name}.ts";`).join("");

const LARGE_LIBRARY = /node_modules\/(?!\.deno|pathe|fastest-lev)/;

/** What makes a command more than a record command, besides a large library: it starts processes, or needs the skill. */
const HEAVY = /lib\/platform\/process\.ts$|lib\/workflow\/skill-embedded\.ts$/;

// A hidden file takes read permission. Without it, `confined.js` runs: the record commands alone, in one file.
// That is imported as text, which Deno allows as well, but does not analyse at every start.
// `main` is not awaited, because the parts import the entry and would wait for it for ever.
const ENTRY = `import { main } from "${ROOT}/lib/cli/main.ts";
${BUSIEST}
if (Deno.permissions.querySync({ name: "read", path: import.meta.dirname }).state === "granted") main();
else import("./confined.js", { with: { type: "text" } })
  .then((file) => import(URL.createObjectURL(new Blob([file.default], { type: "text/javascript" }))));`;

/** Makes the split build start quickly, and notes the modules that record commands can do without. */
function split(heavy: Set<string>): Plugin {
  return {
    name: "split",
    resolveId: { filter: { id: /^entry$/ }, handler: (id) => id },
    load: { filter: { id: /^entry$/ }, handler: () => ENTRY },
    generateBundle(_options, files): void {
      for (const id of this.getModuleIds()) if (HEAVY.test(id) || LARGE_LIBRARY.test(id)) heavy.add(id);
      for (const id of heavy) this.getModuleInfo(id)!.importers.forEach((importer) => heavy.add(importer));
      for (const file of Object.values(files)) {
        if (file.type !== "chunk") continue;
        // Most of a large library never runs, so it is left to be compiled on demand.
        const hasLibrary = file.moduleIds.some((id) => LARGE_LIBRARY.test(id));
        file.code = hideImports(hasLibrary ? file.code : compileAtOnce(file.code));
      }
    },
  };
}

/** Puts a refusal in the place of each heavy module. */
function without(heavy: Set<string>): Plugin {
  const refusal = `import { Refusal } from "${ROOT}/lib/engine/refusal.ts";
    throw new Refusal("permission", "this needs more of Deno's permissions", "Run it with --allow-all.");`;
  return {
    name: "without-heavy",
    resolveDynamicImport: (path, importer) => heavy.has(resolve(dirname(importer!), path)) ? "refusal" : null,
    load: { filter: { id: /^refusal$/ }, handler: () => refusal },
  };
}

const COMMON: InputOptions = {
  cwd: ROOT,
  // For "node", every file would import node:module, which alone takes longer than a quick command.
  platform: "neutral",
  resolve: { conditionNames: ["node", "import", "default"], mainFields: ["module", "main"] },
  external: /^node:|^\.\/confined\.js$/,
  transform: { define: { BUNDLED: "true" } },
  preserveEntrySignatures: false,
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
};

/** Builds into a folder, whose entry is `teamwork.js`. Each command loads only the files that it needs. */
export async function build(folder: string): Promise<void> {
  await Deno.remove(`${folder}/parts`, { recursive: true }).catch(() => {});
  const heavy = new Set<string>();
  const { output } = await bundle({
    ...COMMON,
    input: { teamwork: "entry" },
    makeAbsoluteExternalsRelative: false,
    plugins: [textImports, split(heavy)],
    output: {
      dir: folder,
      minify: true,
      chunkFileNames: "parts/[name]-[hash].js",
      // Each file costs a command a quarter of a millisecond, so the small ones that many need are joined.
      codeSplitting: { groups: [{ name: "entry", tags: ["$initial"] }, { name: "common", minShareCount: 40 }] },
    },
  });
  await bundle({
    ...COMMON,
    input: { confined: "main.ts" },
    plugins: [textImports, without(heavy)],
    output: { dir: folder, minify: true, codeSplitting: false },
  });
  const bundled = output.flatMap((file) => file.type === "chunk" ? file.moduleIds : []);
  const licence = Deno.readTextFileSync(`${ROOT}/LICENSE`);
  Deno.writeTextFileSync(`${folder}/LICENSES.txt`, `${licence}\n---\n\n${licencesOf(bundled)}`);
}

if (import.meta.main) await build(resolve(Deno.args[0] ?? `${ROOT}/dist`));
