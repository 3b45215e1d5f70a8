import type { Git } from "../git/git.ts";
import { type ObjectReader, readObjects } from "../git/stream.ts";
import { findHits, type Hit, type Rule, SEVERITIES, type Severity } from "./privacy-rules.ts";
import { history, type Source, trackedFiles } from "./privacy-sources.ts";
import { privatePath } from "./private-paths.ts";
import { TextScan } from "./text-scan.ts";

export const SCAN_MODES = ["tree", "staged", "history"] as const;
export type ScanMode = (typeof SCAN_MODES)[number];

/** Something private. `value` is the secret itself; nothing else here has a character of it. */
export interface Finding {
  location: string;
  rule: string;
  severity: Severity;
  value: string;
}

const SIGNATURE = /^(gpgsig|mergetag)|^ /;
const READ_BYTES = 1 << 18;

/** The text with everything that a rule matches taken out. A path can hold a secret too. */
export function redact(rules: readonly Rule[], text: string): string {
  return findHits(rules, "", text).reduceRight(
    (rest, { index, value, rule }) => `${rest.slice(0, index)}<redacted-${rule}>${rest.slice(index + value.length)}`,
    text,
  );
}

function readWorkingFile(path: string, scan: TextScan): void {
  const { isSymlink, isFile, size } = Deno.lstatSync(path);
  if (isSymlink) return scan.write(new TextEncoder().encode(Deno.readLinkSync(path)));
  if (!isFile) throw new Error("not a file");
  using file = Deno.openSync(path);
  for (let left = size; left > 0;) {
    const buffer = new Uint8Array(Math.min(left, READ_BYTES));
    const count = file.readSync(buffer);
    if (count === null) return;
    scan.write(buffer.subarray(0, count));
    left -= count;
  }
}

/** Gathers a commit or a tag, and scans it without its signature, which is random text but no secret. */
function messageReader(id: string, scan: TextScan): ObjectReader {
  const decoder = new TextDecoder();
  let text = "";
  return {
    id,
    write: (bytes) => void (text += decoder.decode(bytes, { stream: true })),
    end() {
      const [head, ...paragraphs] = text.split("\n\n");
      const people = head.split("\n").filter((line) => !SIGNATURE.test(line));
      const [message] = paragraphs.join("\n\n").split(/^-----BEGIN (?:PGP|SSH) SIGNATURE-----$/m, 1);
      scan.write(new TextEncoder().encode([...people, message].join("\n")));
      scan.end();
    },
  };
}

/**
 * Scans the repository whose root is `git.cwd`. The most severe findings come first.
 * The index and history add only what is new: one value in one file is not repeated for each version.
 */
export async function scanRepository(
  git: Git,
  { modes, rules, allowed }: { modes: readonly ScanMode[]; rules: readonly Rule[]; allowed: readonly RegExp[] },
): Promise<{ findings: Finding[]; scanned: { files: number; commits: number } }> {
  const findings: Finding[] = [];
  const scanned = { files: 0, commits: 0 };
  const seen = new Set<string>();
  const seenPaths = new Set<string>();

  function report({ place, path }: Source, { rule, severity, value }: Omit<Hit, "index">, line?: number): void {
    const key = `${rule}\0${path}\0${value}`;
    if ((place !== "" && seen.has(key)) || allowed.some((pattern) => pattern.test(value))) return;
    // A substring keeps the whole text that it was cut from in memory; a clone does not.
    seen.add(structuredClone(key));
    const location = path === "" ? `commit ${place}` : [place, redact(rules, path), line].filter(Boolean).join(":");
    findings.push({ location, rule, severity, value: structuredClone(value) });
  }

  function checkPath(source: Source): void {
    if (seenPaths.has(source.path)) return;
    seenPaths.add(source.path);
    const byPath = privatePath(source.path);
    if (byPath) report(source, { ...byPath, value: source.path });
    for (const hit of findHits(rules, "", source.path)) report(source, hit);
  }

  async function* objects(): AsyncGenerator<ObjectReader> {
    for (const mode of modes) {
      for await (const source of mode === "history" ? history(git) : trackedFiles(git, mode)) {
        const { id, path } = source;
        const scan = new TextScan(rules, path, (hit, line) => report(source, hit, line));
        scanned[path === "" ? "commits" : "files"]++;
        checkPath(source);
        if (id) {
          yield path === "" ? messageReader(id, scan) : { id, write: (b) => scan.write(b), end: () => scan.end() };
          continue;
        }
        try {
          readWorkingFile(`${git.cwd}/${path}`, scan);
        } catch {
          report(source, { rule: "unreadable-tracked-file", severity: "medium", value: path });
        }
        scan.end();
      }
    }
  }

  await readObjects(git, objects());
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return { findings, scanned };
}
