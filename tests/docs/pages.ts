import MarkdownIt from "markdown-it";
import { relative } from "pathe";
import { filesUnder, ROOT } from "../support/files.ts";

/** A page's fenced blocks, grouped under the heading above them, and named `PAGE#Heading`. */
export function sectionsOf(page, markdown) {
  const sections = [{ name: page, blocks: [] }];
  const tokens = new MarkdownIt().parse(markdown, {});
  tokens.forEach(({ type, info, content }, index) => {
    if (type === "heading_open") sections.push({ name: `${page}#${tokens[index + 1].content}`, blocks: [] });
    if (type === "fence") sections.at(-1).blocks.push({ language: info.trim(), content });
  });
  return sections;
}

/** The sections of the README and of every page that is not generated. */
export const SECTIONS = [`${ROOT}/README.md`, ...filesUnder(`${ROOT}/docs`)]
  .filter((path) => path.endsWith(".md") && path !== `${ROOT}/docs/cli.md`)
  .flatMap((path) => sectionsOf(relative(ROOT, path).replace("docs/", ""), Deno.readTextFileSync(path)));

/** The contents of a section's blocks in one language. */
export function blocksIn({ blocks }, language) {
  return blocks.filter((block) => block.language === language).map(({ content }) => content);
}

/** The first block of this language in the section of this name. */
export function shown(name, language) {
  const section = SECTIONS.find((section) => section.name === name);
  const [content] = section ? blocksIn(section, language) : [];
  if (content === undefined) throw new Error(`${name} shows no ${language} block`);
  return content;
}
