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

const TICKET_MS = 60_000;

function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

function carries({ url }: Request, secret: string): boolean {
  const [a, b] = [new URL(url).pathname.split("/")[1], secret].map((text) => new TextEncoder().encode(text));
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Decides who is served. */
export class Guard {
  /** It travels in the path: a cookie would be sent to every other port of this machine. */
  readonly token: string = newSecret();
  /** Stands in for the token once, and only at first, because other users can read a browser's command line. */
  readonly ticket: string = newSecret();
  #ticketExpires = Date.now() + TICKET_MS;

  /** Why a request is turned away, if it is. One that passes on the ticket spends it. */
  objection(request: Request): string | undefined {
    const host = request.headers.get("host") ?? "";
    if (!LOOPBACK_HOST.test(host)) return "The dashboard answers only as 127.0.0.1 or localhost.";
    const origin = request.headers.get("origin");
    const isForeign = origin === null ? request.method !== "GET" : origin !== `http://${host}`;
    if (isForeign) return "Only the dashboard's own page may ask.";
    if (carries(request, this.token)) return;
    if (!carries(request, this.ticket) || Date.now() > this.#ticketExpires) {
      return "Open the whole address that teamwork ui printed.";
    }
    this.#ticketExpires = 0;
  }
}
