/** How much a launched agent may do, from read-only to unrestricted. */
export const MODES = ["plan", "edit", "auto", "bypass"] as const;
export type Mode = (typeof MODES)[number];
