const SIMILARITY = 0.6;
// Comparing a title with only the latest few that share each rare word keeps the search linear.
const CANDIDATES_PER_WORD = 16;

function wordsOf(title: string): Set<string> {
  const lower = title.toLowerCase();
  return new Set(lower.match(/[\p{L}\p{M}]{4,}|\p{N}+|\p{Lo}/gu) ?? [lower]);
}

function isSimilar(a: Set<string>, b: Set<string>): boolean {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared >= SIMILARITY * (a.size + b.size - shared);
}

/** Groups items whose titles share at least 60% of their words with the group's first. */
export function similarTitles<T extends { title: string }>(items: readonly T[]): T[][] {
  const groups = items.map((item) => ({ words: wordsOf(item.title), members: [item] }));
  const uses = new Map<string, number>();
  for (const { words } of groups) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  const byWord = new Map<string, typeof groups>();
  for (const group of groups) {
    // Two similar titles must share one of the rarest 40% of the words of each.
    const rare = [...group.words].sort((a, b) => uses.get(a)! - uses.get(b)! || (a < b ? -1 : 1))
      .slice(0, group.words.size - Math.ceil(SIMILARITY * group.words.size) + 1);
    const match = rare.values().flatMap((word) => byWord.get(word)?.slice(-CANDIDATES_PER_WORD) ?? [])
      .find(({ words }) => isSimilar(words, group.words));
    match?.members.push(group.members[0]);
    for (const word of match ? [] : rare) {
      if (!byWord.has(word)) byWord.set(word, []);
      byWord.get(word)!.push(group);
    }
  }
  return groups.map(({ members }) => members).filter((members) => members.length > 1);
}
