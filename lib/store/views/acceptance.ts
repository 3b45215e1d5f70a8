import { CRITERIA, type Criterion, criterionId } from "../../engine/criteria.ts";
import { LAYERS } from "../../engine/test-layers.ts";
import { type Requirement, REQUIREMENTS, TEST_RECORDS, type TestRecord } from "../../engine/test-records.ts";
import { artifactsOf, artifactsText, evidenceText } from "./evidence.ts";
import { grammarOf } from "./markdown.ts";
import { day, fieldsOf, type View } from "./view.ts";

function byText(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}

export const CRITERIA_VIEW: View<Criterion> = {
  file: "Criteria.md",
  title: "Acceptance criteria",
  command: "criteria list",
  codec: {
    kind: CRITERIA,
    grammar: grammarOf("AC-[A-Za-z0-9._-]+", "lists"),
    recordId: ({ id }) => criterionId(id),
    section: ({ id, text, status, owner, by, at, executed, attested, check }) => ({
      id,
      label: text,
      fields: fieldsOf({
        status,
        owner,
        verified_by: by,
        verified: day(at),
        evidence: evidenceText([executed, attested]),
        rev: executed?.commit ?? attested?.rev,
        check,
      }),
    }),
  },
};

export const TESTS_VIEW: View<TestRecord> = {
  file: "Tests.md",
  title: "Test records",
  command: "tests list",
  compare: (one, other) => LAYERS.indexOf(one.layer) - LAYERS.indexOf(other.layer) || byText(one.area, other.area),
  codec: {
    kind: TEST_RECORDS,
    grammar: grammarOf("TS-\\d+", "lists"),
    recordId: ({ id }) => id,
    section: ({ id, layer, area, owner, status, task, command, executed, attested, by, at }) => ({
      id,
      label: `${layer} · ${area}`,
      fields: fieldsOf({
        layer,
        area,
        owner,
        status,
        task,
        command,
        evidence: evidenceText([executed, attested]),
        baseline: attested?.baseline,
        artifacts: artifactsText(artifactsOf([executed, attested])),
        replay: attested?.replay,
        rev: executed?.commit ?? attested?.rev,
        by,
        updated: day(at),
      }),
    }),
  },
};

export const TEST_PLAN_VIEW: View<Requirement> = {
  file: "TestPlan.md",
  title: "Required test layers",
  command: "tests plan",
  compare: (one, other) => byText(one.area, other.area),
  codec: {
    kind: REQUIREMENTS,
    grammar: { heading: /^(.+)$/, layout: "lists" },
    recordId: ({ area }) => area,
    section: ({ area, layers }) => ({ id: area, label: "", fields: fieldsOf({ layers: layers.join(",") }) }),
  },
};
