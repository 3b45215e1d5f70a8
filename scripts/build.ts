// Bundles the program into a self-contained folder: `deno task build [FOLDER]`.
import * as esbuild from "esbuild";
import { resolve } from "pathe";

const ROOT = resolve(import.meta.dirname!, "..");

/** Libraries small and common enough to be in the entry file. Any other is a file of its own, loaded on first use. */
const INLINED = /^(zod|pathe|@stricli\/core)(\/|$)/;

const COMMON: esbuild.BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "esnext",
  minify: true,
  legalComments: "external",
  logLevel: "warning",
};

function vendorName(specifier: string): string {
  return specifier.replace(/\W+/g, "-").replace(/^-/, "");
}

/** Replaces each heavy import with a module that awaits it, which esbuild runs only when an importer is first used. */
function deferHeavyImports(vendored: Set<string>): esbuild.Plugin {
  return {
    name: "defer-heavy-imports",
    setup(build): void {
      build.onResolve({ filter: /^[^./]/ }, ({ path, namespace, kind, importer }) => {
        if (kind === "entry-point" || INLINED.test(path) || importer.includes("node_modules")) return undefined;
        const isCheap = path === "node:sqlite" || (path.startsWith("node:") && kind === "dynamic-import");
        return isCheap || namespace === "deferred" ? { path, external: true } : { path, namespace: "deferred" };
      });
      build.onResolve({ filter: /^\./, namespace: "deferred" }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: "deferred" }, async ({ path }) => {
        if (!path.startsWith("node:")) vendored.add(path);
        const target = path.startsWith("node:") ? path : `./vendor/${vendorName(path)}.js`;
        const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));
        const exports = names.map((name, i) =>
          `const _${i} = /*@__PURE__*/ pick("${name}"); export { _${i} as ${name} };`
        );
        const pick = "const pick = (name) => name in library ? library[name] : library.default[name];";
        return { contents: [`const library = await import("${target}");`, pick, ...exports].join("\n") };
      });
    },
  };
}

/** Builds into a folder, whose entry is `teamwork.js`. */
export async function build(folder: string): Promise<void> {
  const vendored = new Set<string>();
  await Deno.remove(`${folder}/vendor`, { recursive: true }).catch(() => {});
  await esbuild.build({
    ...COMMON,
    entryPoints: { teamwork: "./main.ts" },
    outdir: folder,
    define: { BUNDLED: "true" },
    plugins: [deferHeavyImports(vendored)],
  });
  await esbuild.build({
    ...COMMON,
    entryPoints: Object.fromEntries([...vendored].map((specifier) => [vendorName(specifier), specifier])),
    outdir: `${folder}/vendor`,
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  });
  await esbuild.stop();
}

if (import.meta.main) await build(resolve(Deno.args[0] ?? `${ROOT}/dist`));
