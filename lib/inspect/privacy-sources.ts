import type { Git } from "../git/git.ts";
import { gitFields } from "../git/stream.ts";

/** Something to scan. Without an `id` it is the file in the working tree. */
export interface Source {
  /** Empty for the tree, `index` or a commit's short id. */
  place: string;
  /** Empty for a commit or a tag, whose text is its identities and its message. */
  path: string;
  id?: string;
}

const SUBMODULE = "160000";

/** Every tracked file, as it is in the working tree or in the index. */
export async function* trackedFiles(git: Git, mode: "tree" | "staged"): AsyncGenerator<Source> {
  for await (const entry of gitFields(git, ["ls-files", "-z", "--stage", "-t"])) {
    const tab = entry.indexOf("\t");
    const [tag, fileMode, id] = entry.slice(0, tab).split(" ");
    const path = entry.slice(tab + 1);
    if (fileMode === SUBMODULE) continue;
    // A sparse checkout (S) leaves the file out of the tree.
    yield mode === "tree" && tag !== "S" ? { place: "", path } : { place: "index", path, id };
  }
}

/** Every annotated tag, every commit of every ref and reflog, and each file version that a commit introduced. */
export async function* history(git: Git): AsyncGenerator<Source> {
  for await (const tag of gitFields(git, ["for-each-ref", "--format=%(objecttype) %(objectname)%00", "refs/tags"])) {
    const [type, id] = tag.trim().split(" ");
    if (type === "tag") yield { place: id.slice(0, 12), path: "", id };
  }
  const walk = ["--all", "--reflog", "--root", "--no-show-signature", "--format=%H"];
  const changes = ["--raw", "-z", "-c", "--no-renames", "--no-abbrev", "--no-color"];
  const fields = gitFields(git, ["--no-replace-objects", "log", ...walk, ...changes]);
  let place = "";
  for await (const field of fields) {
    const line = field.trim();
    if (line.startsWith(":")) {
      // One colon, mode and id for each parent; then the result's mode and id; then the status.
      const words = line.split(" ");
      const [mode, id] = [words[line.lastIndexOf(":") + 1], words.at(-2)!];
      const path: string = (await fields.next()).value;
      if (mode !== SUBMODULE && /[^0]/.test(id)) yield { place, path, id };
    } else if (line !== "") {
      place = line.slice(0, 12);
      yield { place, path: "", id: line };
    }
  }
}
