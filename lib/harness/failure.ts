import type { Outcome } from "./driver.ts";

/** How a conversation ended. */
export type Ending = Pick<Outcome, "status" | "error" | "resetsAt">;

const RATE_LIMITED =
  /rate.?limit|usage.?limit|too many requests|(?<!disk )quota|resource.?exhausted|hit your .{0,20}limit/i;
const NO_LOGIN =
  /unauthori[sz]ed|unauthenticated|authentication|not logged in|invalid credentials|\/login|\blog ?in again|api.?key|token.{0,20}expired|missing environment variable/i;
const NO_SERVICE =
  /\bE(CONN(REFUSED|RESET)|NOTFOUND|NETUNREACH|TIMEDOUT|AI_AGAIN)\b|fetch failed|connection (error|failed|refused)|(cannot|could not|unable to) connect|error sending request|overloaded/i;
const NO_SESSION =
  /no (\w+ ){0,2}(conversation|rollout|session)s? found|(session|thread|resource)\b.{0,80}not found|(invalid|unknown) (session|thread)/i;

/** Tells a limit or an outage, which cost the agent no attempt, from a real failure. */
export function failure(error: string, httpStatus?: number | null): Ending {
  const code = httpStatus ?? Number(/(?:^|\b(?:status|code|error|http)\W{1,3})([45]\d\d)\b/i.exec(error)?.[1]);
  if (code === 429 || RATE_LIMITED.test(error)) return { status: "rate-limited", error };
  const unavailable = code === 401 || code >= 500 || NO_LOGIN.test(error) || NO_SERVICE.test(error);
  return { status: unavailable ? "unavailable" : "failed", error };
}

/** Whether an error says that the session to resume does not exist. */
export function namesLostSession(error: string): boolean {
  return NO_SESSION.test(error);
}
