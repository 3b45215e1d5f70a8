import { playGames } from "../model/play.ts";

/** Random actors run random commands, and the rule for done is asserted after each. See tests/model. */
export async function ruleForDone({ short, random }) {
  const games = short ? 1 : 15;
  const seen = await playGames({ seed: Math.floor(random() * 2 ** 31), games, length: 80 });
  return `${games} teams reached STOP after ${seen.commands} commands: ${seen.refused} were refused, ` +
    `${seen.forced} gates were forced, and ${seen.done} tasks were done, ${seen.landed} of them by landing`;
}
