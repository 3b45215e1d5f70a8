const ACRONYMS = new Set(["ceo", "cto", "coo", "cfo", "pm", "qa", "ui", "ux", "api"]);

/** `product-manager` as `ProductManager`, and `developer-1` as `Developer-1`. */
export function pascal(name: string): string {
  const parts = name.split(/[-_\s]+/).filter(Boolean)
    .map((part) => ACRONYMS.has(part.toLowerCase()) ? part.toUpperCase() : part[0].toUpperCase() + part.slice(1));
  const isNumbered = parts.length > 1 && /^\d+$/.test(parts[parts.length - 1]);
  return parts.join(isNumbered ? "-" : "") || "Team";
}

/** The folder of a role or an agent. */
export function folderName(name: string): string {
  return pascal(name).replace(/[^A-Za-z0-9._-]+/g, "-").replace(/^[.-]+|[.-]+$/g, "").slice(0, 80) || "Team";
}

/** The folder of a team, which is also its name. Letters of any script are kept, so that such names stay apart. */
export function teamName(source: string): string {
  return pascal(source.normalize().replace(/[\0-,./:-@[-^`{-\xbf]+/g, "-")).slice(0, 80);
}

/** Lower-case ASCII words joined by hyphens, for branch and file names. */
export function slug(text: string, limit = 40): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-/, "").slice(0, limit).replace(/-$/, "") || "work";
}
