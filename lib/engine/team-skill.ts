import { type Kind, kind } from "./state.ts";

/** A repeated flow that the team wrote down as a skill file in the project. */
export interface TeamSkill {
  id: string;
  /** Its name, unique in the team. */
  key: string;
  status: "draft" | "shared";
  /** The role that owns it. */
  role: string;
  /** Who created it. */
  agent: string;
  /** The skill file, relative to the project. */
  path: string;
  description: string;
  /** The agents that were told of it. */
  sharedWith: string[];
  notes: string[];
  created: string;
  updated: string;
}

export const TEAM_SKILLS: Kind<TeamSkill> = kind<TeamSkill>("skill", { sharedWith: [], notes: [] });
