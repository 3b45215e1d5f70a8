/** The commands that a newcomer needs, in the order in which they are needed. */
export const FIRST_STEPS: readonly (readonly [usage: string, purpose: string])[] = [
  ["demo", "Watch scripted agents build a program, with no model"],
  ['run "GOAL"', "Plan, work, review and land until the goal is met"],
  ["status", "See who does what, what it costs, and what needs you"],
  ["ui", "See the same in a live dashboard"],
  ['send AGENT "TEXT"', "Steer an agent, or answer its question"],
  ["doctor", "Find the agent CLIs that are installed"],
];

/** Every other command or group, by topic. */
export const TOPICS: Readonly<Record<string, string>> = {
  "Set up": "init policy harness profile devices model models route repo",
  "Plan": "plan task board graph criteria tests flow agents agents-md map",
  "Supervise": "start shutdown exec teams feed notify monitors pulse parallel slot",
  "Seats": "quick-start add-agent start-agent stop-agent attach inbox report",
  "Deliver": "branch commit selfcheck pr review revert archive publish",
  "Verify": "verify loop audit trace ledger links privacy-scan code-scanning",
  "Remember": "load remember global recall touch forget consolidate stats skill",
  "Govern": "decision dispute redline identity export",
  "Maintain": "clean refresh selftest completions mcp imaging uninstall version",
};
