// The files of skill/, as text, so that the bundle, the binary and the package all carry them.
import skill from "../../skill/SKILL.md" with { type: "text" };
import referenceConcurrency from "../../skill/references/concurrency.md" with { type: "text" };
import referenceEvidence from "../../skill/references/evidence.md" with { type: "text" };
import referencePlanning from "../../skill/references/planning.md" with { type: "text" };
import referenceRecords from "../../skill/references/records.md" with { type: "text" };
import referenceRecovery from "../../skill/references/recovery.md" with { type: "text" };
import referenceSubagents from "../../skill/references/subagents.md" with { type: "text" };
import roleArchitect from "../../skill/roles/architect.md" with { type: "text" };
import roleCeo from "../../skill/roles/ceo.md" with { type: "text" };
import roleCfo from "../../skill/roles/cfo.md" with { type: "text" };
import roleCoo from "../../skill/roles/coo.md" with { type: "text" };
import roleCto from "../../skill/roles/cto.md" with { type: "text" };
import roleDataEngineer from "../../skill/roles/data-engineer.md" with { type: "text" };
import roleDesigner from "../../skill/roles/designer.md" with { type: "text" };
import roleDeveloper from "../../skill/roles/developer.md" with { type: "text" };
import roleProductManager from "../../skill/roles/product-manager.md" with { type: "text" };
import roleProjectManager from "../../skill/roles/project-manager.md" with { type: "text" };
import roleReleaseEngineer from "../../skill/roles/release-engineer.md" with { type: "text" };
import roleReviewer from "../../skill/roles/reviewer.md" with { type: "text" };
import roleSecurityAuditor from "../../skill/roles/security-auditor.md" with { type: "text" };
import roleTechnicalWriter from "../../skill/roles/technical-writer.md" with { type: "text" };
import roleTester from "../../skill/roles/tester.md" with { type: "text" };
import templateAgents from "../../skill/templates/AGENTS.md" with { type: "text" };
import templateStartHere from "../../skill/templates/StartHere.md" with { type: "text" };
import templateTeamMap from "../../skill/templates/TeamMap.md" with { type: "text" };
import templateAuthorSteps from "../../skill/templates/author-steps.md" with { type: "text" };
import templateConduct from "../../skill/templates/conduct.md" with { type: "text" };
import templateCustomRole from "../../skill/templates/custom-role.md" with { type: "text" };
import docArchitecture from "../../skill/templates/docs/Architecture.md" with { type: "text" };
import docArchive from "../../skill/templates/docs/Archive.md" with { type: "text" };
import docBoard from "../../skill/templates/docs/Board.md" with { type: "text" };
import docCosts from "../../skill/templates/docs/Costs.md" with { type: "text" };
import docDecisions from "../../skill/templates/docs/Decisions.md" with { type: "text" };
import docDesign from "../../skill/templates/docs/Design.md" with { type: "text" };
import docPlan from "../../skill/templates/docs/Plan.md" with { type: "text" };
import docProject from "../../skill/templates/docs/Project.md" with { type: "text" };
import docRelease from "../../skill/templates/docs/Release.md" with { type: "text" };
import docResearch from "../../skill/templates/docs/Research.md" with { type: "text" };
import docRisks from "../../skill/templates/docs/Risks.md" with { type: "text" };
import templateReviewerSteps from "../../skill/templates/reviewer-steps.md" with { type: "text" };

/** The text of each file of the skill, by its path in `skill/`. */
export const EMBEDDED_SKILL: ReadonlyMap<string, string> = new Map([
  ["SKILL.md", skill],
  ["references/concurrency.md", referenceConcurrency],
  ["references/evidence.md", referenceEvidence],
  ["references/planning.md", referencePlanning],
  ["references/records.md", referenceRecords],
  ["references/recovery.md", referenceRecovery],
  ["references/subagents.md", referenceSubagents],
  ["roles/architect.md", roleArchitect],
  ["roles/ceo.md", roleCeo],
  ["roles/cfo.md", roleCfo],
  ["roles/coo.md", roleCoo],
  ["roles/cto.md", roleCto],
  ["roles/data-engineer.md", roleDataEngineer],
  ["roles/designer.md", roleDesigner],
  ["roles/developer.md", roleDeveloper],
  ["roles/product-manager.md", roleProductManager],
  ["roles/project-manager.md", roleProjectManager],
  ["roles/release-engineer.md", roleReleaseEngineer],
  ["roles/reviewer.md", roleReviewer],
  ["roles/security-auditor.md", roleSecurityAuditor],
  ["roles/technical-writer.md", roleTechnicalWriter],
  ["roles/tester.md", roleTester],
  ["templates/AGENTS.md", templateAgents],
  ["templates/StartHere.md", templateStartHere],
  ["templates/TeamMap.md", templateTeamMap],
  ["templates/author-steps.md", templateAuthorSteps],
  ["templates/conduct.md", templateConduct],
  ["templates/custom-role.md", templateCustomRole],
  ["templates/docs/Architecture.md", docArchitecture],
  ["templates/docs/Archive.md", docArchive],
  ["templates/docs/Board.md", docBoard],
  ["templates/docs/Costs.md", docCosts],
  ["templates/docs/Decisions.md", docDecisions],
  ["templates/docs/Design.md", docDesign],
  ["templates/docs/Plan.md", docPlan],
  ["templates/docs/Project.md", docProject],
  ["templates/docs/Release.md", docRelease],
  ["templates/docs/Research.md", docResearch],
  ["templates/docs/Risks.md", docRisks],
  ["templates/reviewer-steps.md", templateReviewerSteps],
]);
