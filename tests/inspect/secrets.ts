// Fake secrets are put together at run time, so that this repository scans clean.
const LETTERS = [48, 65, 97].flatMap((first, kind) =>
  Array.from({ length: kind === 0 ? 10 : 26 }, (_, index) => String.fromCharCode(first + index))
);

export function randomText(length, seed = 1) {
  let state = seed * 7919;
  const next = () => LETTERS[(state = state * 48271 % 2147483647) % LETTERS.length];
  return `7qZ${Array.from({ length: length - 3 }, next).join("")}`;
}

export const token = (seed = 1) => `gh${"p"}_${randomText(36, seed)}`;
export const keyHeader = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
export const address = ["ada", "lovelace.dev"].join("@");
export const homePath = ["", "home", "ada", "notes"].join("/");
