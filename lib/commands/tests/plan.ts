import { bounded } from "../../engine/bounds.ts";
import { EXIT } from "../../engine/refusal.ts";
import { type Cell, coverage } from "../../engine/standing.ts";
import { layerRole, LAYERS } from "../../engine/test-layers.ts";
import { cut, plural } from "../../engine/text.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote, paint } from "../_core/lines.ts";

const MARKS: Record<Cell["standing"], string> = { passing: "+", failing: "!", pending: ".", stale: "~", missing: "?" };
const LEGEND = [...Object.entries(MARKS).map(([standing, mark]) => `${mark} ${standing}`), "· not required"].join("  ");

const isGap = ({ required, standing }: Cell): boolean => required && standing !== "passing";

export default defineCommand({
  summary: "Show which layers cover each area, and the gaps",
  details: "Exits 1 if a required layer is missing or not passing, and 3 if there is no area.",
  examples: ["teamwork tests plan"],
  input: { limit: limit(30) },
  async run({ limit }, context) {
    const team = await context.team();
    const base = await baseFingerprint(team);
    const all = await team.read((state) => coverage(state, base));
    const cells = all.flatMap((area) => area.cells);
    const layers = LAYERS.flatMap((layer) => {
      const own = cells.filter((cell) => cell.layer === layer);
      const passing = own.filter(({ standing }) => standing === "passing").length;
      return own.length > 0 ? [{ layer, role: layerRole(layer), passing, total: own.length }] : [];
    });
    const gapsFirst = all.toSorted((a, b) => Number(b.cells.some(isGap)) - Number(a.cells.some(isGap)));
    const [areas, omitted] = bounded(gapsFirst, limit);
    return { areas, omitted, layers, gaps: cells.filter(isGap).length };
  },
  text({ areas, omitted, layers, gaps }) {
    if (areas.length === 0) return ["no areas; add a record with: teamwork tests add"];
    const mark = (cell?: Cell): string => cell ? MARKS[cell.standing] : "·";
    return [
      ["area", ...layers.map(({ layer }) => layer)],
      ...areas.map(({ area, cells }) => [
        cut(area, 40),
        ...layers.map(({ layer }) => mark(cells.find((cell) => cell.layer === layer))),
      ]),
      ["role", ...layers.map(({ role }) => role)],
      ["passing", ...layers.map(({ passing, total }) => `${passing}/${total}`)],
      omittedNote(omitted),
      paint("dim", LEGEND),
      gaps > 0 ? `${plural(gaps, "gap")}; teamwork loop names the command for each` : "no gaps",
    ];
  },
  exitCode: ({ areas, gaps }) => areas.length === 0 ? EXIT.nothing : gaps > 0 ? EXIT.error : EXIT.ok,
});
