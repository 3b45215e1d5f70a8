import { basename, relative } from "pathe";
import { hashFile } from "../checks/artifacts.ts";
import type { Artifact } from "../engine/evidence.ts";
import type { TeamRecord } from "../engine/team.ts";
import type { Git } from "../git/git.ts";
import { currentBranch } from "../git/repository.ts";
import { findCommit } from "../git/revisions.ts";
import { exists, readText, subfolders } from "../platform/files.ts";
import { verifyLedger } from "../store/ledger-repair.ts";
import type { Team } from "../store/team.ts";
import { docsFolder } from "../workflow/team-docs.ts";
import { gitOf } from "../workflow/team-git.ts";

/** The ledger's head and the team's documents at one moment, in a form that needs no Teamwork to check. */
export interface Manifest {
  generated_at: string;
  team: string;
  /** When the team was created, which tells it from another of the same name. */
  team_id: string;
  project: string;
  ledger: { records: number; head: string; verified: boolean; problems: string[] };
  git: { head: string | null; branch: string | null; dirty: boolean | null; lfs_files: number };
  artifacts: Artifact[];
  local_state: Artifact[];
  how_to_verify: string[];
}

type Origin = Pick<TeamRecord, "docs" | "created">;

const DOCUMENTS = ["Architecture", "Decisions", "Plan", "Project"];
const TEAM_VIEWS = ["Criteria", "Tests", "TestPlan", "Reviews", "Disputes", "Global/GlobalMemory"];
const ROLE_VIEWS = ["TaskQueue", "ShortTermMemory", "LongTermMemory", "ArchivedMemory"];

const HOW_TO_VERIFY = [
  "Get the team's Ledger.jsonl. Each line is one JSON record.",
  "Write a record without its hash key as JSON with sorted keys, no spaces and raw UTF-8.",
  "Put the previous record's hash in front of that text; the first record has none.",
  "The SHA-256 of the result, in hex, must be the record's hash, and its prev must be the previous hash.",
  "The hash of record number ledger.records must be ledger.head.",
  "Each listed file had the given SHA-256 and size when this was written.",
];

/** Where `ledger export` writes. */
export function manifestPath(team: Team, origin: Origin): string {
  return `${docsFolder(team, origin)}/AuditManifest.json`;
}

/** The ledger head that this team's last export recorded, if there is one. */
export function exportedHead(team: Team, origin: Origin): { n: number; hash: string } | undefined {
  try {
    const { team_id, ledger }: Manifest = JSON.parse(readText(manifestPath(team, origin)) ?? "{}");
    return team_id === origin.created && ledger.verified ? { n: ledger.records, hash: ledger.head } : undefined;
  } catch {
    // A file that is not a manifest vouches for nothing.
    return undefined;
  }
}

async function hashMarkdown(project: string, stems: string[]): Promise<Artifact[]> {
  const artifacts: Artifact[] = [];
  for (const file of stems.map((stem) => `${stem}.md`).filter(exists).sort()) {
    artifacts.push({ path: relative(project, file), ...await hashFile(file) });
  }
  return artifacts;
}

async function gitFacts(git: Git): Promise<Manifest["git"]> {
  const [head, branch, changes, lfs] = await Promise.all([
    findCommit(git, "HEAD"),
    currentBranch(git),
    git.ask(["--no-optional-locks", "status", "--porcelain"]),
    git.ask(["ls-files", "--", ":(attr:filter=lfs)"]),
  ]);
  const dirty = changes === undefined ? null : changes !== "";
  return { head: head ?? null, branch: branch ?? null, dirty, lfs_files: lfs ? lfs.split("\n").length : 0 };
}

/** Verifies the ledger and hashes the team's documents. */
export async function buildManifest(team: Team, origin: Origin): Promise<Manifest> {
  const { project, paths: { folder } } = team;
  const { ok, records, head, damage } = await verifyLedger(team);
  const roleViews = subfolders(`${folder}/Roles`).flatMap((role) => ROLE_VIEWS.map((view) => `Roles/${role}/${view}`));
  return {
    generated_at: team.host.now().toISOString(),
    team: team.name,
    team_id: origin.created,
    project: basename(project),
    ledger: { records, head, verified: ok, problems: damage.slice(0, 100).map(({ problem }) => problem) },
    git: await gitFacts(gitOf(team)),
    artifacts: await hashMarkdown(project, DOCUMENTS.map((name) => `${docsFolder(team, origin)}/${name}`)),
    local_state: await hashMarkdown(project, [...TEAM_VIEWS, ...roleViews].map((view) => `${folder}/${view}`)),
    how_to_verify: HOW_TO_VERIFY,
  };
}
