import { type Kind, kind } from "./state.ts";

/** The statuses of a dispute that keeps the team from stopping. */
export const UNRESOLVED: readonly Dispute["status"][] = ["open", "escalated"];

/** One message in a dispute. */
export interface Round {
  number: number;
  by: string;
  at: string;
  text: string;
}

/** A challenge to a design or a decision. */
export interface Dispute {
  id: string;
  status: "open" | "escalated" | "resolved";
  /** The topic. */
  title: string;
  /** Who raised it. */
  agent: string;
  against: string;
  task: string | null;
  position: string;
  evidence: string;
  /** How many rounds it has used. */
  round: number;
  rounds: Round[];
  /** Whether it ever went to the tribunal. */
  escalated: boolean;
  /** The seats that have signed. */
  signed: string[];
  /** The ruling: proposed for signing, or binding once the dispute is resolved. */
  ruling: string;
  /** The decision that records the ruling. */
  decision: string | null;
  created: string;
  updated: string;
}

/** A new dispute, less what each must be given. */
export const NEW_DISPUTE: Omit<Dispute, "id" | "status" | "title" | "agent" | "against" | "created" | "updated"> = {
  task: null,
  position: "",
  evidence: "",
  round: 0,
  rounds: [],
  escalated: false,
  signed: [],
  ruling: "",
  decision: null,
};

export const DISPUTES: Kind<Dispute> = kind<Dispute>("dispute", NEW_DISPUTE);
