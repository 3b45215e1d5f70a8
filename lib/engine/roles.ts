/** What the engine knows of a built-in role. */
export interface BuiltInRole {
  title: string;
  /** The test layer that it owns. */
  layer: string;
  /** Who takes its work when the team has nobody in it. */
  foldsInto: string | null;
  aliases: readonly string[];
}

function role(title: string, layer: string, foldsInto: string | null, ...aliases: string[]): BuiltInRole {
  return { title, layer, foldsInto, aliases };
}

/** The fifteen built-in roles, in the order of their test layers. */
export const BUILT_IN_ROLES: ReadonlyMap<string, BuiltInRole> = new Map([
  ["ceo", role("CEO", "goal", null)],
  ["product-manager", role("Product Manager", "requirements", "ceo", "po")],
  ["project-manager", role("Project Manager", "plan", "ceo", "pm")],
  ["cto", role("CTO", "tech", "architect")],
  ["release-engineer", role("Release Engineer", "release", "ceo", "rel", "devops", "sre")],
  ["data-engineer", role("Data Engineer", "data", "developer", "data", "dba")],
  ["coo", role("COO", "process", "ceo")],
  ["cfo", role("CFO", "cost", "ceo")],
  ["architect", role("Architect", "system", "developer", "arch", "softwarearchitect")],
  ["designer", role("Designer", "ui", "developer", "design")],
  ["technical-writer", role("Technical Writer", "docs", "developer", "writer", "techwriter", "docs")],
  ["developer", role("Developer", "unit", null, "dev")],
  ["tester", role("Tester", "integration", "developer", "qa", "test")],
  ["reviewer", role("Reviewer", "acceptance", null)],
  ["security-auditor", role("Security Auditor", "security", "reviewer")],
]);

const SLIM = ["ceo", "architect", "developer", "tester", "reviewer-1", "reviewer-2"];

/** The agents of each roster tier. */
export const ROSTERS: Readonly<Record<"slim" | "standard" | "full", readonly string[]>> = {
  slim: SLIM,
  standard: [...SLIM, "product-manager", "project-manager", "release-engineer"],
  full: [...new Set([...SLIM, ...BUILT_IN_ROLES.keys()])].filter((name) => name !== "reviewer"),
};

/** The built-in role that a role, alias or agent name (`QA`, `dev-2`) stands for. */
export function builtInRole(name: string): string | undefined {
  const letters = name.toLowerCase().replace(/[^a-z0-9]/g, "").replace(/\d+$/, "");
  for (const [role, { aliases }] of BUILT_IN_ROLES) {
    if (role.replace("-", "") === letters || aliases.includes(letters)) return role;
  }
}

/** `Product Manager` for `product-manager`; custom roles are capitalised likewise. */
export function roleTitle(role: string): string {
  return BUILT_IN_ROLES.get(role)?.title ?? role.replaceAll("-", " ").replace(/\b[a-z]/g, (c) => c.toUpperCase());
}
