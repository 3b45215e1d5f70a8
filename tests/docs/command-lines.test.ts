import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { relative } from "pathe";
import { withCommonOptions } from "../../lib/cli/common-options.ts";
import { parseInput } from "../../lib/cli/parse.ts";
import { hasOption, route } from "../../lib/cli/route.ts";
import { commandPaths, isCommandPath, loadCommand } from "../../lib/commands/_core/catalog.ts";
import { spelling } from "../../lib/commands/_core/command.ts";
import { filesUnder, ROOT } from "../support/files.ts";

const WORD = /#.*|\d?[<>]+&?(?=\s|[/&\d])|[|;&()]+|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"';&()\\])+|\n/g;
const PLACEHOLDER = /^\[|^<\w|…|^\.\.\.$|\w\|\w/;

/** The words after `teamwork` in each command of a shell text. */
function invocations(script) {
  const commands = [[]];
  for (const [word] of script.replaceAll("\\\n", " ").matchAll(WORD)) {
    if (/^(#|\d?[<>]+&?$|[|;&()]+$|\n)/.test(word)) commands.push([]);
    else commands.at(-1).push(word);
  }
  return commands.map((words) => words.slice(words.findIndex((word) => !/^(\$|[A-Z_]+=.*)$/.test(word))))
    .filter(([program, next]) => program === "teamwork" && !/^\d/.test(next ?? ""))
    .map((words) => words.slice(1));
}

const unquote = (word) => word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, "$1$2");

/** A mention or a synopsis may leave out inputs and use placeholders, but its command and options must exist. */
async function check(typed, isMention) {
  const { path, words } = route(typed.map(unquote));
  const isSynopsis = isMention || typed.some((word) => !/^["']/.test(word) && PLACEHOLDER.test(word));
  if (!isCommandPath(path)) {
    const unknown = words.find((word) => /^[a-z][a-z-]*$/.test(word));
    assert.ok(!unknown && (isSynopsis || path === "" || hasOption(words, "--help", "-h")), "no such command");
    return;
  }
  const command = withCommonOptions(await loadCommand(path));
  if (isSynopsis || hasOption(words, "--help", "-h")) {
    const known = ["--help", ...Object.keys(command.input).map((name) => spelling(command, name))];
    for (const word of words.slice(0, words.includes("--") ? words.indexOf("--") : undefined)) {
      const option = /^\[?(--[a-z][a-z-]*)/.exec(word)?.[1];
      assert.ok(!option || known.includes(option), `no option ${option}`);
    }
    return;
  }
  await parseInput(path, command, words);
}

async function problemsIn(script, isMention = false) {
  const problems = [];
  for (const words of invocations(script)) {
    await check(words, isMention).catch((error) => problems.push(`teamwork ${words.join(" ")}: ${error.message}`));
  }
  return problems;
}

async function problemsInPage(markdown) {
  const problems = [];
  for (const token of new MarkdownIt().parse(markdown, {}).flatMap((block) => block.children ?? block)) {
    if (!["fence", "code_block", "code_inline"].includes(token.type)) continue;
    problems.push(...await problemsIn(token.content, token.type === "code_inline"));
  }
  return problems;
}

Deno.test("the checker finds each kind of wrong command line, and accepts right ones", async () => {
  const fenced = (line) => problemsInPage(`\`\`\`sh\n${line}\n\`\`\``);
  for (
    const line of [
      "teamwork tusk add",
      "teamwork task",
      "$ teamwork task add developer",
      "A=1 teamwork init --rooster slim",
      "cd x && teamwork init \\\n  --roster huge",
      "teamwork init [--rooster TIER]",
    ]
  ) assert.equal((await fenced(line)).length, 1, line);
  assert.equal((await problemsInPage("Run `teamwork init --rooster`, or `teamwork task ad`.")).length, 2);
  assert.deepEqual(await fenced(`teamwork task add developer "A; b | c" --json | cat # --nonsense`), []);
  assert.deepEqual(await problemsInPage("See `teamwork task add` and `teamwork task`."), []);
});

for (const place of ["skill", "README.md", "docs"]) {
  Deno.test(`every command line in ${place} fits the command tree`, async () => {
    const pages = filesUnder(`${ROOT}/${place}`).filter((path) => path.endsWith(".md"));
    assert.ok(pages.length > 0, `${place} has no page`);
    const problems = [];
    for (const page of pages) {
      const found = await problemsInPage(Deno.readTextFileSync(page));
      problems.push(...found.map((problem) => `${relative(ROOT, page)}: ${problem}`));
    }
    assert.equal(problems.length, 0, problems.join("\n"));
  });
}

Deno.test("every command has an example of itself, and all examples are valid", async () => {
  const problems = [];
  for (const path of commandPaths()) {
    const examples = (await loadCommand(path)).examples.join("\n");
    if (!invocations(examples).some((words) => route(words).path === path)) problems.push(`${path} has no example`);
    problems.push(...await problemsIn(examples));
  }
  assert.equal(problems.length, 0, problems.join("\n"));
});
