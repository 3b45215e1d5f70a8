import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { runProcess } from "../../lib/platform/process.ts";
import { shellSteps } from "../../lib/platform/shell-steps.ts";

/** Each script, with its exit code and what it prints. */
const SCRIPTS = {
  "a red line": ["echo a\n(exit 3)\necho b", 3, "a\n"],
  "a red command before &&": ["sh -c 'exit 4' && echo a\necho b", 4, ""],
  "a negated command that succeeds": ["! true\necho b", 1, ""],
  "a red line before a comment": ["false && true\n\n# the end\n", 1, ""],
  "a red chain over several lines": ["true &&\n  false \\\n  && true\necho b", 1, ""],
  "a red command in a block": ["if true; then\n  false\n  echo a\nfi", 1, ""],
  "a failure that is handled": ["false || echo a\nif false\nthen echo b\nfi\n! false\necho c", 0, "a\nc\n"],
  "a script that reads exit codes itself": ["set +e\n(exit 7)\n\necho $?", 0, "7\n"],
  "variables, folders and functions": ["A=1\ncd /\nf()\n{\n  echo $A $PWD\n}\nf\necho $#", 0, "1 /\n0\n"],
  "a here-document": ["cat <<'END'\n$? }\n\n\\\nEND\necho b", 0, "$? }\n\n\\\nb\n"],
  "quotes over several lines": [`echo 'a\n}' "b\nc" $(\necho d\n)\necho e`, 0, "a\n} b\nc d\ne\n"],
  "a pipe and a case": ["echo a |\n  cat\ncase b in\n  b) echo b ;;\nesac", 0, "a\nb\n"],
  "Windows line ends": ["echo a\r\necho b\r\n", 0, "a\nb\n"],
  "one line with a Windows end": ["echo a\r\n", 0, "a\n"],
  "a syntax error": ["echo a\nif true\necho b", 2, "a\n"],
};

for (const shell of ["/bin/sh", "/bin/bash"]) {
  for (const [name, [script, code, stdout]] of Object.entries(SCRIPTS)) {
    Deno.test(`several lines in ${shell}: ${name}`, { ignore: !exists(shell) }, async () => {
      const argv = shellSteps(script).map((word) => word.replaceAll("/bin/sh", shell));
      const result = await runProcess(argv, { cwd: Deno.cwd(), env: { PATH: "/usr/bin:/bin" } });
      assert.deepEqual([result.code, result.stdout], [code, stdout], result.stderr);
    });
  }
}
