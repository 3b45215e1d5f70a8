import type { Policy } from "../../engine/policy.ts";
import { type Lines, paint } from "../_core/lines.ts";

/** The policy as a table of option and value. */
export function policyLines({ policy }: { policy: Policy }): Lines {
  return [
    ["base", policy.base],
    ["check", policy.check],
    ["quick-check", policy.quickCheck],
    ["setup", policy.setup],
    ["copy", policy.copy.join(", ")],
    ["protect", policy.protect?.join(", ") ?? "test files, test-runner and CI configuration"],
    ["allow-secrets", policy.allowSecrets.join(", ")],
    ["retries", String(policy.retries)],
    ["author", policy.author],
    ["timeout", `${policy.checkTimeoutSeconds} s`],
    ["places", String(policy.checkPlaces ?? "one per core")],
  ].map(([name, value]) => [paint("dim", name!), value || "-"]);
}
