import { messageOf } from "../../engine/refusal.ts";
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

/** The new text of a view's file. */
interface Rewrite {
  file: string;
  text: string;
  /** What the file held when this was worked out, unless someone had edited that. */
  replaceable: string | undefined;
}

async function rewriteOf({ paths }: Store, state: IndexState, view: View): Promise<Rewrite | undefined> {
  const { file } = view;
  const content = boundedText(state, view).toWellFormed();
  const old = readText(`${paths.folder}/${file}`);
  if (old?.slice(old.indexOf("\n") + 1) === content) return undefined;
  const [firstLine, isOurs] = await Promise.all([firstLineFor(content), !old || isUnedited(old)]);
  if (old?.startsWith(firstLine)) return undefined;
  const isReplaceable = isOurs || old === readText(`${paths.originals}/${file}`);
  return { file, text: firstLine + content, replaceable: isReplaceable ? old : undefined };
}

function write({ paths, notify }: Store, { file, text, replaceable }: Rewrite): void {
  const path = `${paths.folder}/${file}`;
  // Read again, because an edit may have been saved while the ledger synced.
  const old = readText(path);
  if (old && old !== replaceable) {
    notify(`${file} is written from the ledger, so its edited text was moved to ${setAside(paths, file)}`);
  }
  replaceFile(path, text, undefined, `${paths.runtime}/View.tmp`);
}

/** A view that cannot be written stops no command. */
function excuse({ notify }: Store, file: string, error: unknown): undefined {
  if (error instanceof IndexError) throw error;
  if (!isDiskError(error)) notify(`${file} is out of date: ${messageOf(error)}`);
}

/** Works out the views that show these groups of records, and gives a function that writes those that have changed. */
export async function draftViews(store: Store, state: IndexState, groups: Iterable<Group>): Promise<() => void> {
  const rewrites: Rewrite[] = [];
  for (const view of await viewsOf(groups)) {
    const rewrite = await rewriteOf(store, state, view).catch((error) => excuse(store, view.file, error));
    if (rewrite) rewrites.push(rewrite);
  }
  return () => {
    for (const rewrite of rewrites) {
      try {
        write(store, rewrite);
      } catch (error) {
        excuse(store, rewrite.file, error);
      }
    }
  };
}
