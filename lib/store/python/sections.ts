import { type Field, type Grammar, LINE_BREAK, type Section } from "../views/markdown.ts";

function fieldOn(line: string, layout: Grammar["layout"]): Field | undefined {
  const match = (layout === "prose" ? /^-\s+([a-z][a-z_ /-]{0,60}):(.*)$/ : /^-\s+([a-z_][a-z0-9_]*):(.*)$/).exec(line);
  return match ? [match[1], match[2].trim()] : undefined;
}

function readContent(lines: string[], layout: Grammar["layout"]): Omit<Required<Section>, "id" | "label"> {
  const fields: Field[] = [];
  const parts: [string, string[]][] = [];
  const text: string[] = [];
  for (const line of lines) {
    const part = layout === "lists" && /^###\s(.*)$/.exec(line);
    const field = layout === "body" && text.length > 0 ? undefined : fieldOn(line, layout);
    if (part) parts.push([part[1].trim(), []]);
    else if (parts.length > 0) line.trim() && parts[parts.length - 1][1].push(line.replace(/^-\s/, "").trim());
    else if (field) fields.push(field);
    else if (layout === "prose" && fields.length > 0) fields[fields.length - 1][1] += `\n${line}`;
    else text.push(line);
  }
  return { fields: fields.map(([name, value]) => [name, value.trim()]), parts, body: text.join("\n").trim() };
}

/** The records of a file. What comes before the first is ignored. */
export function readSections(text: string, { heading, layout }: Grammar): Required<Section>[] {
  const found: { id: string; label: string; lines: string[] }[] = [];
  for (const line of text.split(LINE_BREAK)) {
    const match = /^##\s/.test(line) && heading.exec(line.slice(2).trim());
    if (match) found.push({ id: match[1], label: match[2] ?? "", lines: [] });
    else found.at(-1)?.lines.push(line);
  }
  return found.map(({ id, label, lines }) => ({ id, label, ...readContent(lines, layout) }));
}
