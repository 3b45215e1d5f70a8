import { defineCommand, facesOf } from "./_core/command.ts";
import { choice } from "./_core/fields.ts";

export default defineCommand({
  summary: "Print a shell's completion script",
  details: "Load it from your shell's start-up file: source <(teamwork completions bash), and the same for zsh; " +
    "teamwork completions fish | source; teamwork completions powershell | Out-String | Invoke-Expression.",
  examples: ["teamwork completions bash"],
  args: ["shell"],
  input: { shell: choice(["bash", "zsh", "fish", "powershell"], "The shell") },
  run: async ({ shell }, context) => ({ script: await facesOf(context).completions(shell) }),
  text: ({ script }) => script.split("\n"),
});
