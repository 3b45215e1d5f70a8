/** The commands that a newcomer needs, in the order in which they are needed. */
export const FIRST_STEPS: readonly (readonly [usage: string, purpose: string])[] = [
  ["demo", "Watch scripted agents build a program; no model or key needed"],
  ['run "GOAL"', "Plan, work, review and land until the goal is met"],
  ["status", "See who is doing what, what it has cost, and what needs you"],
  ["ui", "See the same in a live dashboard"],
  ['send AGENT "TEXT"', "Steer an agent, or answer its question"],
  ["doctor", "Find the agent CLIs that are installed"],
];

/** Every other command or group, by topic. */
export const TOPICS: Readonly<Record<string, string>> = {
  "Set up": "init policy harness profile devices model models route repo agents agents-md map",
  "Plan": "plan task board graph criteria tests flow",
  "Supervise": "start shutdown exec teams feed monitors pulse parallel slot",
  "Seats": "quick-start add-agent start-agent stop-agent attach inbox report",
  "Deliver": "branch commit selfcheck pr review revert archive publish",
  "Verify": "verify loop audit trace ledger identity links privacy-scan code-scanning",
  "Remember": "load remember global recall touch forget consolidate stats skill",
  "Govern": "decision dispute redline",
  "Maintain": "clean export refresh selftest completions mcp imaging uninstall version",
};
