import assert from "node:assert/strict";
import { dirname, join, relative } from "pathe";
import { registrySource } from "../scripts/registry.ts";

const LIB = join(import.meta.dirname, "../lib");
const TIERS = [
  "engine platform",
  "harness checks git store",
  "workflow inspect",
  "supervisor",
  "commands",
  "cli mcp web",
];

function sourceFiles(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? sourceFiles(join(folder, name)) : /\.tsx?$/.test(name) ? [relative(LIB, join(folder, name))] : []
  );
}

const withoutComments = (text) => text.replace(/^\s*(\/\/|\/?\*).*$/gm, "");
const SOURCES = new Map(
  sourceFiles(LIB).map((file) => [file, withoutComments(Deno.readTextFileSync(join(LIB, file)))]),
);

function importsOf(file, { types }) {
  const text = types ? SOURCES.get(file) : SOURCES.get(file).replace(/^(import|export) type [^;]*;/gm, "");
  return [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => join(dirname(file), path))
    .filter((path) => SOURCES.has(path));
}

const tierOf = (file) => TIERS.findIndex((names) => names.split(" ").includes(file.split("/")[0]));
const matching = (pattern, where) =>
  [...SOURCES].filter(([file, text]) => where(file) && pattern.test(text)).map(([f]) => f);

Deno.test("imports point one way", () => {
  assert.deepEqual([...SOURCES.keys()].filter((file) => tierOf(file) < 0), []);
  const upwards = [...SOURCES.keys()].flatMap((file) =>
    importsOf(file, { types: true })
      .filter((target) =>
        tierOf(target) > tierOf(file) || (file.startsWith("engine/") && !target.startsWith("engine/"))
      )
      .map((target) => `${file} -> ${target}`)
  );
  assert.deepEqual(upwards, []);
});

Deno.test("no module imports itself through others", () => {
  const finished = new Set();
  const visit = (file, path) => {
    assert.ok(!path.includes(file), [...path.slice(path.indexOf(file)), file].join(" -> "));
    if (!finished.has(file)) importsOf(file, { types: false }).forEach((next) => visit(next, [...path, file]));
    finished.add(file);
  };
  for (const file of SOURCES.keys()) visit(file, []);
});

Deno.test("the engine touches no system, clock or random source", () => {
  const impure = /\bDeno\.|Date\.now|new Date\(\)|Math\.random|\bcrypto\.|performance\.|"node:/;
  assert.deepEqual(matching(impure, (file) => file.startsWith("engine/")), []);
});

Deno.test("the library never prints, exits or reads the process's environment", () => {
  const talks = /^\s*console\.|Deno\.(env|exit|stdout|stderr|args|cwd)\b/m;
  assert.deepEqual(matching(talks, (file) => !file.startsWith("cli/") && !file.includes("_demo/program")), []);
});

Deno.test("only lib/platform knows the operating system", () => {
  const knows = /Deno\.(build\.os|kill|Command|addSignalListener)\b|"\/proc|"SIG[A-Z]+"/;
  assert.deepEqual(matching(knows, (file) => !file.startsWith("platform/")), []);
});

Deno.test("the table of commands matches the files", () => {
  assert.equal(Deno.readTextFileSync(join(LIB, "commands/_registry.ts")), registrySource(), "run: deno task generate");
});
