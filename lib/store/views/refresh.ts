import { isDiskError, readText, replaceFile } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { IndexError } from "../index-database.ts";
import type { IndexState } from "../index-state.ts";
import type { Group } from "../index-writer.ts";
import { setAside } from "../set-aside.ts";
import type { Store } from "../store.ts";
import { viewsOf } from "./catalog.ts";
import { boundedText, type View } from "./view.ts";

const MARK = "<!-- teamwork view ";

/** Whether a file's text was written as a view, whatever was done to it since. */
export function isView(text: string): boolean {
  return text.startsWith(MARK);
}

/** A view's first line vouches for the rest, so an edit shows with no help from the index. */
async function firstLineFor(content: string): Promise<string> {
  return `${MARK}${(await sha256(content)).slice(0, 16)} -->\n`;
}

async function isUnedited(text: string): Promise<boolean> {
  return text.startsWith(await firstLineFor(text.slice(text.indexOf("\n") + 1)));
}

async function refreshView({ paths, notify }: Store, state: IndexState, view: View): Promise<void> {
  const path = `${paths.folder}/${view.file}`;
  const content = boundedText(state, view).toWellFormed();
  const old = readText(path);
  if (old?.slice(old.indexOf("\n") + 1) === content) return;
  const firstLine = await firstLineFor(content);
  if (old?.startsWith(firstLine)) return;
  if (old && !await isUnedited(old) && old !== readText(`${paths.originals}/${view.file}`)) {
    notify(`${view.file} is written from the ledger, so its edited text was moved to ${setAside(paths, view.file)}`);
  }
  replaceFile(path, firstLine + content, undefined, `${paths.runtime}/View.tmp`);
}

/** Rewrites the views that show these groups of records. One that cannot be written stops no command. */
export async function refreshViews(store: Store, state: IndexState, groups: Iterable<Group>): Promise<void> {
  for (const view of await viewsOf(groups)) {
    await refreshView(store, state, view).catch((error) => {
      if (error instanceof IndexError) throw error;
      if (!isDiskError(error)) store.notify(`${view.file} is out of date: ${error.message}`);
    });
  }
}
