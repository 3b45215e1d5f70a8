import type { Mode } from "../engine/mode.ts";
import type { Env } from "../platform/host.ts";
import type { ProcessId, ProcessTree, SpawnOptions } from "../platform/process.ts";

/** One turn of work for an agent CLI. */
export interface Launch {
  cwd: string;
  /** The whole environment of the process. */
  env: Env;
  prompt: string;
  mode: Mode;
  model?: string;
  effort?: string;
  /** Standing instructions, given as a system prompt where the harness has one. */
  rolePrompt?: string;
  /** The session to continue, from an earlier `session` event. */
  resume?: string;
  /** The shell command of the `command` harness, or the program of a user-named ACP agent. */
  command?: string;
  /** The version that the user pinned with `HARNESS@VERSION`. */
  version?: string;
  /** Arguments placed right after the executable. */
  extraArgs?: readonly string[];
  mcp?: { name: string; command: string; args: readonly string[]; env: Env };
  /** Shell commands that writing modes approve beforehand. */
  allowedCommands?: readonly string[];
  /** Folders outside `cwd` that writing modes may write to. */
  writableDirs?: readonly string[];
  /** What the resumed session's earlier runs spent in all, for harnesses that report only a running total. */
  priorUsage?: Usage;
  /** Starts every process of this run. The default is `spawnTree`, on this machine. */
  spawn?: (argv: readonly string[], options: SpawnOptions) => ProcessTree | Promise<ProcessTree>;
  /**
   * Puts a file where the process from `spawn` can read it, and returns its path there. Only gemini and pi ask for
   * one. The default is a temporary folder on this machine, removed after the run.
   */
  placeFile?: (name: string, text: string) => Promise<string>;
}

/** What one run spent. A figure that the harness does not give is absent, never zero. */
export interface Usage {
  /** Cached input included. */
  inputTokens?: number;
  outputTokens?: number;
  costMicroUsd?: number;
}

export type HarnessEvent =
  | { type: "session"; id: string }
  | { type: "text"; text: string }
  | { type: "tool"; name: string; summary: string }
  | { type: "denied"; name: string; summary: string }
  /** Totals so far for this run alone. */
  | { type: "usage"; usage: Usage }
  | { type: "retrying"; reason: string; rateLimited: boolean }
  /** The model has been given the message that was sent under this id. */
  | { type: "delivered"; id: string }
  /** Any other output: a sign of life. */
  | { type: "log"; text: string };

export interface Outcome {
  status:
    | "completed"
    | "failed"
    | "stopped"
    | "rate-limited"
    /** No login, an expired one, or no network: not the agent's fault. */
    | "unavailable"
    /** `Launch.resume` names a session that the harness no longer has. */
    | "session-lost";
  /** The agent's final message. */
  message: string;
  error?: string;
  /** When a rate limit ends, in milliseconds since the epoch. */
  resetsAt?: number;
  sessionId?: string;
  usage: Usage;
}

/** A running agent. */
export interface Session {
  readonly process: ProcessId;
  /** Settles, never with an error, once the agent and all its descendants have ended. */
  readonly outcome: Promise<Outcome>;
  /** Steers the agent. A message with no `delivered` event by the end of the run was not seen. */
  send(id: string, text: string): void;
  stop(): Promise<void>;
}

/** Starts an agent, or throws a `Refusal` when the harness is missing or cannot enforce the mode. */
export type Driver = (launch: Launch, emit: (event: HarnessEvent) => void) => Promise<Session>;
