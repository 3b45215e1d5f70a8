import picomatch from "picomatch";

function tidy(glob: string): string {
  return glob.trim().replace(/^\.?\/+/, "").replace(/\/+$/, "").replace(/^\.?$/, "**");
}

/** A test of repository paths. A glob that matches a folder covers all that is in it; one that starts with ! excludes. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const any = (some: string[]): (path: string) => boolean => {
    const tidied = some.map(tidy);
    const matches = picomatch(tidied.flatMap((glob) => [glob, `${glob}/**`]), { dot: true });
    return (path) => matches(path);
  };
  const included = any(globs.filter((glob) => !glob.startsWith("!")));
  const excluded = any(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}

const WILDCARD = /[*?[\]{}()!+@]/;

function segmentsMeet(a: string, b: string): boolean {
  if (!WILDCARD.test(a) || !WILDCARD.test(b)) {
    return a === b || picomatch.isMatch(a, b, { dot: true }) || picomatch.isMatch(b, a, { dot: true });
  }
  const [first, second] = [a, b].map((segment) => segment.split(WILDCARD));
  const [starts, ends] = [[first[0], second[0]], [first.at(-1)!, second.at(-1)!]];
  return (starts[0].startsWith(starts[1]) || starts[1].startsWith(starts[0])) &&
    (ends[0].endsWith(ends[1]) || ends[1].endsWith(ends[0]));
}

function globsMeet(a: string, b: string): boolean {
  const [first, second] = [a, b].map((glob) => tidy(glob).split("/"));
  for (let depth = 0; depth < Math.min(first.length, second.length); depth++) {
    const pair = [first[depth], second[depth]];
    const spansFolders = pair.some((segment) => segment.includes("**") || /[{(][^})]*$/.test(segment));
    if (spansFolders) return true;
    if (!segmentsMeet(pair[0], pair[1])) return false;
  }
  return true;
}

/** Whether two `owns` lists could cover one path. In doubt they do; an empty list claims nothing. */
export function ownershipOverlaps(a: readonly string[], b: readonly string[]): boolean {
  const [mine, theirs] = [a, b].map((globs) => globs.filter((glob) => !glob.startsWith("!")));
  return mine.some((one) => theirs.some((other) => globsMeet(one, other)));
}
