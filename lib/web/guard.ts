import { timingSafeEqual } from "node:crypto";

/** What every response carries. The page loads its own script and style, talks to this server, and does no more. */
export const SECURITY_HEADERS = {
  "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
    "require-trusted-types-for 'script'; trusted-types 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** Any port, so that a tunnel may forward from another. A name that only resolves to loopback is refused. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** A secret for one server. It travels in the path: a cookie would be sent to every other port of this machine. */
export function newToken(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

function isToken(given: string, token: string): boolean {
  const [a, b] = [given, token].map((text) => new TextEncoder().encode(text));
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Why a request is turned away, if it is. */
export function objection({ headers, method, url }: Request, token: string): string | undefined {
  const host = headers.get("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) return "The dashboard answers only as 127.0.0.1 or localhost.";
  const origin = headers.get("origin");
  if (origin === null ? method !== "GET" : origin !== `http://${host}`) return "Only the dashboard's own page may ask.";
  if (!isToken(new URL(url).pathname.split("/")[1], token)) return "Open the whole address that teamwork ui printed.";
}
