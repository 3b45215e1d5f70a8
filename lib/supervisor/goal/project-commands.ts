import type { Git } from "../../git/git.ts";
import { findExecutable } from "../../platform/executable.ts";
import { readText } from "../../platform/files.ts";

/** How a project prepares a checkout and tests it. */
export interface ProjectCommands {
  setup?: string;
  check?: string;
  copy?: string[];
}

/** Local settings that tests commonly need. Those for production are never proposed. */
const LOCAL_SETTINGS = /(^|\/)(\.env(\.(development|test))?(\.local)?|\.dev\.vars)$/;

/** Each lock file's package manager, and the install that leaves the lock file as it is. */
const NODE_LOCKS = [
  ["pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"],
  [".yarnrc.yml", "yarn", "yarn install --immutable"],
  ["yarn.lock", "yarn", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm", "npm ci"],
] as const;

/** The first of these files that a project has decides. */
const BY_FILE: readonly (readonly [file: string, check: string, setup?: string])[] = [
  ["Cargo.toml", "cargo test"],
  ["go.mod", "go test ./..."],
  ["uv.lock", "uv run pytest", "uv sync --locked"],
  ["poetry.lock", "poetry run pytest", "poetry install"],
  [".rspec", "bundle exec rspec", "bundle install"],
  ["mix.exs", "mix test", "mix deps.get"],
  ["mvnw", "./mvnw test"],
  ["pom.xml", "mvn test"],
  ["gradlew", "./gradlew test"],
  ["Package.swift", "swift test"],
];

/** The committed files at the top of a project. */
interface Files {
  has(name: string): boolean;
  text(name: string): string;
}

function nodeCommands({ has, text }: Files): ProjectCommands {
  const manifest = text("package.json");
  const [, manager, install] = NODE_LOCKS.find(([lock]) => has(lock)) ?? ["", "npm", "npm install --no-package-lock"];
  const hasTests = /"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*?"test"\s*:/.test(manifest) &&
    !manifest.includes("no test specified");
  return {
    setup: /"(\w*[dD]ependencies"\s*:\s*\{\s*"|workspaces")/.test(manifest) ? install : undefined,
    check: hasTests ? (manager === "bun" ? "bun run test" : `${manager} test`) : undefined,
  };
}

function candidates(files: Files, python: string): ProjectCommands[] {
  const deno = files.text("deno.json") + files.text("deno.jsonc");
  const pythonSettings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"].map(files.text).join();
  const usesPytest = files.has("pytest.ini") || files.has("conftest.py") || pythonSettings.includes("pytest");
  return [
    /"test"\s*:\s*("|\{[^}]*"command")/.test(deno) ? { check: "deno task test" } : {},
    nodeCommands(files),
    ...BY_FILE.filter(([file]) => files.has(file)).map(([, check, setup]) => ({ check, setup })),
    usesPytest ? { check: `${python} -m pytest` } : {},
    /^test\s*:(?!=)/m.test(files.text("Makefile")) ? { check: "make test" } : {},
    deno === "" ? {} : { check: "deno test" },
  ];
}

/** The commands that the project's own files point to. It runs none of them. */
export async function detectCommands(git: Git, commit: string): Promise<ProjectCommands> {
  const names = new Set(await git.paths(["ls-tree", "-z", "--name-only", commit]));
  const text = (name: string): string => names.has(name) ? readText(`${git.cwd}/${name}`) ?? "" : "";
  const python = findExecutable("python3", git.env) ? "python3" : "python";
  const found = candidates({ has: (name) => names.has(name), text }, python);
  const ignored = await git.paths(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const copy = ignored.filter((path) => LOCAL_SETTINGS.test(path));
  return {
    ...(found.find(({ check }) => check) ?? found.find(({ setup }) => setup)),
    copy: copy.length > 0 ? copy : undefined,
  };
}
