import { dirname, normalize } from "pathe";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { sample } from "../engine/text.ts";
import type { Git } from "../git/git.ts";
import { pathInside, realPath } from "../platform/file-tree.ts";
import { exists, readText, unlessMissing } from "../platform/files.ts";
import { homeFolder } from "../platform/user-folders.ts";

const IGNORED: Readonly<Record<string, string>> = {
  "local state": ".pi/",
  scratch: "*.tmp *.temp *.bak *.orig *.rej *.swp *~ .DS_Store Thumbs.db",
  secrets: ".env .env.local .env.*.local *.pem *.key",
  caches: "__pycache__/ *.py[cod] .pytest_cache/ .mypy_cache/ .ruff_cache/ node_modules/ dist/ build/ target/ " +
    ".venv/ venv/ coverage/ .coverage",
};

/** A file in `.git` that says we created the repository and still owe it its first commit. */
const AWAITS_COMMIT = ".git/teamwork-new";

/** The root of the repository around a folder, if any. One that git cannot use is refused, never taken for none. */
export async function enclosingRepository(git: Git): Promise<string | undefined> {
  const { code, stdout, stderr } = await git.attempt(["rev-parse", "--show-toplevel"], { env: { LC_ALL: "C" } });
  if (code === 0) return normalize(stdout.replace(/\n$/, ""));
  if (stderr.includes("not a git repository") && !exists(`${git.cwd}/.git`)) return undefined;
  const message = `git cannot work in ${git.cwd}: ${stderr.trim()}`;
  throw new Refusal("unusable-repository", message, "Fix that, or use a checkout of the repository.");
}

function addIgnores(folder: string): void {
  const before = readText(`${folder}/.gitignore`) ?? "";
  const present = before.split(/\r?\n/);
  const sections = Object.entries(IGNORED).flatMap(([topic, patterns]) => {
    const missing = patterns.split(" ").filter((pattern) => !present.includes(pattern));
    return missing.length > 0 ? ["", `# --- teamwork: ${topic} ---`, ...missing] : [];
  });
  const lines = before === "" ? sections.slice(1) : before.endsWith("\n") ? sections : ["", ...sections];
  const newline = before.includes("\r\n") ? "\r\n" : "\n";
  Deno.writeTextFileSync(`${folder}/.gitignore`, lines.map((line) => line + newline).join(""), { append: true });
}

/** Makes a folder a repository with our `.gitignore`. Its first commit is left to `makeFirstCommit`. */
export async function createRepository(git: Git, branch: string): Promise<void> {
  const { cwd: folder, env } = git;
  const home = homeFolder(env);
  if (dirname(folder) === folder || (home && unlessMissing(() => realPath(home)) === folder)) {
    const message = `${folder} is no place for a repository: all that is in it would be committed`;
    throw new Refusal("not-a-project", message, "Go to your project's folder, or name it with --project.");
  }
  if (await git.ask(["check-ref-format", "--branch", branch]) !== branch) {
    throw new Refusal("bad-branch", `"${branch}" cannot name a branch`, "Correct --base.", EXIT.usage);
  }
  if (pathInside(folder, ".gitignore") !== ".gitignore") {
    const message = `${folder}/.gitignore is a link, which git does not read`;
    throw new Refusal("in-the-way", message, "Replace it with a file, or run git init yourself.");
  }
  await git.run(["init", "--quiet", `--initial-branch=${branch}`]);
  Deno.writeTextFileSync(`${folder}/${AWAITS_COMMIT}`, "");
  addIgnores(folder);
}

/**
 * Gives a repository its first commit: of its files if we created it, else an empty one, since what to track is
 * then the user's choice. Returns what the user should know.
 */
export async function makeFirstCommit(git: Git): Promise<string[]> {
  const { commitFolder, commitNothing } = await import("./first-commit.ts");
  if (!exists(`${git.cwd}/${AWAITS_COMMIT}`)) {
    await commitNothing(git);
    return ["The first commit is empty. Agents see only what is committed, so commit your files."];
  }
  const withheld = await commitFolder(git);
  Deno.removeSync(`${git.cwd}/${AWAITS_COMMIT}`);
  return [...Map.groupBy(withheld, ({ reason }) => reason)].map(([reason, files]) =>
    `Left out of the first commit, as ${reason}: ${sample(files.map(({ path }) => path))}`
  );
}
