import { GLOBAL, MEMORIES } from "../../engine/memory.ts";
import { Refusal } from "../../engine/refusal.ts";
import { ROLES } from "../../engine/roster.ts";
import { TASKS } from "../../engine/task.ts";
import { isDiskError, replaceFile, unlessMissing } from "../../platform/files.ts";
import type { Team } from "../team.ts";
import { viewsOf } from "./catalog.ts";
import { completeText } from "./view.ts";

/** One file of an export. */
export interface Exported {
  file: string;
  records: number;
}

/** Writes every record as Markdown into a folder that is new or empty. */
export async function exportTeam(team: Team, folder: string): Promise<Exported[]> {
  const roles = await team.read((state) => [
    ...state.list(ROLES).map(({ name }) => name),
    ...[...state.pick(TASKS, ["id", "role"]), ...state.pick(MEMORIES, ["id", "role"])].map(({ role }) => role),
  ]);
  const owners = [...new Set(roles)].filter((role) => role !== GLOBAL).map((role) => ({ kind: "role", role }));
  const views = await viewsOf([{ kind: "team", role: "" }, ...owners]);
  const files = await team.read((state) =>
    views.map((view) => ({
      file: view.file,
      records: state.count(view.codec.kind, view.filter),
      text: completeText(state, view),
    }))
  );
  try {
    if (unlessMissing(() => [...Deno.readDirSync(folder)].length)) {
      throw new Refusal("not-empty", `${folder} is not empty`, "Name a new or empty folder.");
    }
    for (const { file, text } of files) replaceFile(`${folder}/${file}`, text);
  } catch (error) {
    if (!isDiskError(error)) throw error;
    throw new Refusal("disk", `cannot write to ${folder}: ${error.message}`, "Name another folder.");
  }
  return files.map(({ file, records }) => ({ file, records }));
}
