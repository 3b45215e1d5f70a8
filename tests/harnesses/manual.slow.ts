import { buildProgram, EXAMPLES, runAll, runExample } from "../docs/examples.ts";
import { startRig } from "./support.ts";

const PLAN = {
  criteria: [{ id: "AC-1", text: "The work is there", check: "ls work-*.txt" }],
  tasks: [{ key: "work", role: "developer", title: "Do the work" }],
};

/** A model that plans one task, leaves one new file for each task, and passes every review. */
function agreeable() {
  let files = 0;
  return ({ prompt, step }) => {
    if (prompt.includes("# Plan the work")) return { say: `\`\`\`json\n${JSON.stringify(PLAN)}\n\`\`\`` };
    if (prompt.includes("VERDICT: pass")) return { say: "I read it.\nVERDICT: pass" };
    const isTask = /ask \S+:T-\d+/.test(prompt);
    return isTask && step === 0 ? { shell: `touch work-${++files}.txt` } : { say: "Done." };
  };
}

Deno.test("the manual's shell blocks that launch agents work as shown", async () => {
  using program = await buildProgram();
  await runAll(EXAMPLES.filter(({ agents }) => agents), async (example) => {
    await using rig = await startRig("claude", "codex", "pi");
    rig.script(agreeable());
    await runExample(example, program, { cwd: `${rig.dir}/project`, env: rig.env });
  });
});
