/**
 * One agent for every job of `run`, on the command harness. It keeps each brief in HOME as JOB.N or KEY.N.
 * Planning run N answers with plan N, or else the last. A task's body is the shell line after "DO: ".
 */
const AGENT = `#!/bin/sh
name=\${TEAMWORK_TASK_KEY:-$TEAMWORK_JOB}
[ "$TEAMWORK_JOB" = review ] && [ -n "$TEAMWORK_TASK" ] && { cat > /dev/null; echo "VERDICT: pass"; exit; }
n=1; while [ -e "$HOME/$name.$n" ]; do n=$((n + 1)); done
brief="$HOME/$name.$n"; cat > "$brief"
case $TEAMWORK_JOB in
  plan) touch planner-was-here; cat "$HOME/answer.$n" 2> /dev/null || cat "$HOME/answer.last";;
  review) echo "$TEAMWORK_AGENT read the README"; [ -e README.md ] && echo "VERDICT: pass" || echo "VERDICT: fail";;
  work) eval "$(sed -n 's/^DO: //p' "$brief" | head -n 1)";;
esac
`;

/** A plan's task that runs this shell line. */
export const doing = (key, shell, fields = {}) => ({
  key,
  role: "developer",
  title: key,
  body: `DO: ${shell}`,
  ...fields,
});

/** A plan whose one task makes the file that its one criterion looks for. */
export const makes = (file) => ({
  criteria: [{ id: "AC-1", text: `${file} exists`, check: `test -f ${file}` }],
  tasks: [doing("make", `touch ${file}`)],
});

/** Scripts the planner's answers, and returns the options that choose the scripted agent. */
export function script(box, ...plans) {
  const answer = (plan) =>
    typeof plan === "string" ? plan : `Here it is.\n\`\`\`json\n${JSON.stringify(plan, null, 2)}\n\`\`\`\n`;
  const answers = plans.map((plan, index) => [`answer.${index + 1}`, answer(plan)]);
  box.write({ "agent.sh": AGENT, "answer.last": answers.at(-1)[1], ...Object.fromEntries(answers) }, box.env.HOME);
  return `--harness command --mode edit --command ${box.env.HOME}/agent.sh`;
}

/** The briefs that were given for a job or a task, in order. */
export function briefs(box, name) {
  const files = [...Deno.readDirSync(box.env.HOME)].filter((file) => file.name.startsWith(`${name}.`));
  return files.map((_, index) => Deno.readTextFileSync(`${box.env.HOME}/${name}.${index + 1}`));
}

/** A person at the terminal who gives these answers in turn. */
export function person(...answers) {
  const seen = [];
  return {
    seen,
    io: { ask: (lines) => (seen.push(lines.filter(Boolean).join("\n")), Promise.resolve(answers.shift())) },
  };
}
