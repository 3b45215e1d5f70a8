import { clip } from "../../engine/text.ts";
import { block, type Lines } from "../_core/lines.ts";
import type { StageStatus } from "./_stage.ts";

export const ICONS: Record<StageStatus, string> = {
  pending: "⬜",
  "in-progress": "🔄",
  done: "✅",
  failed: "❌",
  skipped: "⏭️",
};

const WIDEST_BAR = 40;

/** `Progress: [██░░] 2/4`, after an empty line. */
export function progressLines({ finished, total }: { finished: number; total: number }): Lines {
  const width = Math.min(total, WIDEST_BAR);
  const filled = Math.floor(width * finished / Math.max(total, 1));
  return ["", `  Progress: [${"█".repeat(filled)}${"░".repeat(width - filled)}] ${finished}/${total}`];
}

/** A labelled text whose further lines stand under its first. An empty text has no lines. */
export function hanging(label: string, text: string, full = true): string[] {
  const [first, ...rest] = block(full ? text : clip(text), " ".repeat(label.length));
  return first === undefined ? [] : [label + first.slice(label.length), ...rest];
}
