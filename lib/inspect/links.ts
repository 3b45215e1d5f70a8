import MarkdownIt, { type Token } from "markdown-it";
import { dirname, join, normalize } from "pathe";
import { exists, readText } from "../platform/files.ts";

/** Something wrong with a link. `file` is relative to the project. */
export interface LinkIssue {
  kind: "broken" | "bad-external" | "bare-url" | "missing-back-link";
  file: string;
  line: number;
  target: string;
}

interface Mention {
  line: number;
  target: string;
  isBare: boolean;
}

const SKIPPED_FOLDERS = new Set(
  (".git .pi node_modules target dist build site htmlcov .tox .nox .eggs .venv venv __pycache__ .pytest_cache " +
    ".mypy_cache .ruff_cache .cache").split(" "),
);
const PLACEHOLDER_URL = /[<>[\]{}]|example\.com|your-|full-url|\.\.\./;
const BARE_URL = /(?<![("'])\bhttps?:\/\/[^\s<>]{1,2000}/g;
// It quotes what agents wrote, and an entry is never edited.
const QUOTING_FILE = "docs/Team/Archive.md";

function markdownFiles(project: string, folder = ""): string[] {
  return [...Deno.readDirSync(join(project, folder))].flatMap(({ name, isDirectory, isFile }) => {
    const path = join(folder, name);
    if (!isDirectory) return isFile && /\.md$/i.test(name) ? [path] : [];
    return SKIPPED_FOLDERS.has(name) || exists(join(project, path, ".git")) ? [] : markdownFiles(project, path);
  });
}

function* mentions(blocks: Token[]): Generator<Mention> {
  let line = 1;
  for (const block of blocks) {
    // A table cell has no position of its own; its row has.
    if (block.map) line = block.map[0] + 1;
    let isInLink = false;
    for (const token of block.children ?? []) {
      const target = token.attrGet("href") ?? token.attrGet("src");
      if (target) yield { line, target: String(target), isBare: false };
      if (token.type === "link_open" || token.type === "link_close") isInLink = token.type === "link_open";
      else if (token.type === "html_inline" && /^<\/?a\b/i.test(token.content)) isInLink = token.content[1] !== "/";
      else if (token.type === "softbreak" || token.type === "hardbreak") line++;
      else if (token.type === "text" && !isInLink) {
        for (const [url] of token.content.matchAll(BARE_URL)) yield { line, target: url, isBare: true };
      }
    }
  }
}

function isBadExternal(target: string): boolean {
  if (PLACEHOLDER_URL.test(target)) return false;
  if (/^(www\.|\/\/)/i.test(target)) return true;
  if (/^mailto:/i.test(target)) return !/@[^@]{1,255}\./.test(target);
  if (!/^(https?|ftp):/i.test(target)) return false;
  const host = URL.parse(target)?.hostname ?? "";
  return !host.includes(".") && host !== "localhost";
}

function needsBackLinks(file: string): boolean {
  return file === "AGENTS.md" || file.startsWith("docs/");
}

/** Checks the links of every Markdown file in a project. It uses no network. */
export function checkLinks(project: string, reciprocity: boolean): { files: number; issues: LinkIssue[] } {
  const parser = new MarkdownIt({ html: true });
  parser.normalizeLink = (url) => url;
  const files = markdownFiles(project).sort();
  const issues: LinkIssue[] = [];
  const linksFrom = new Map(files.map((file) => [file, new Map<string, number>()]));
  for (const file of files) {
    for (const { line, target, isBare } of mentions(parser.parse(readText(join(project, file)) ?? "", {}))) {
      const report = (kind: LinkIssue["kind"]): void => {
        if (file !== QUOTING_FILE) issues.push({ kind, file, line, target });
      };
      if (isBare) {
        if (!PLACEHOLDER_URL.test(target)) report("bare-url");
      } else if (/^([a-z][a-z\d+.-]{1,30}:|www\.|\/\/)/i.test(target)) {
        if (isBadExternal(target)) report("bad-external");
      } else {
        const path = parser.utils.lib.mdurl.decode(target.split(/[#?]/, 1)[0], "");
        // A template fills in its {{names}} later.
        if (path === "" || path.includes("{{")) continue;
        const linked = normalize(join(dirname(file), path));
        if (path.startsWith("/") || !isThere(join(project, linked))) report("broken");
        else linksFrom.get(file)!.set(linked, line);
      }
    }
  }
  for (const [file, links] of reciprocity ? linksFrom : []) {
    for (const [target, line] of needsBackLinks(file) && file !== QUOTING_FILE ? links : []) {
      if (needsBackLinks(target) && linksFrom.get(target)?.has(file) === false) {
        issues.push({ kind: "missing-back-link", file, line, target });
      }
    }
  }
  return { files: files.length, issues };
}

function isThere(path: string): boolean {
  try {
    return exists(path);
  } catch {
    // No file can have that name: it is too long, or has a NUL in it.
    return false;
  }
}

/** What is wrong, in words. */
export function describeLinkIssue({ kind, target }: LinkIssue): string {
  return {
    "broken": `broken link: ${target}`,
    "bad-external": `malformed address: ${target}`,
    "bare-url": `bare URL; write <${target}>`,
    "missing-back-link": `${target} does not link back`,
  }[kind];
}
