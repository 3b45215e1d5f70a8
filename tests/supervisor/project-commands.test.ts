import assert from "node:assert/strict";
import { Git } from "../../lib/git/git.ts";
import { detectCommands } from "../../lib/supervisor/goal/project-commands.ts";
import { Sandbox } from "../support/sandbox.ts";

const manifest = (test, more = {}) => JSON.stringify({ scripts: { build: 'echo "${A}"', test }, ...more });
const NEEDS = { devDependencies: { vitest: "1" } };

Deno.test("a project's files decide which commands are proposed", async () => {
  const cases = [
    [{ "package.json": manifest("node --test") }, undefined, "npm test"],
    [{ "package.json": manifest("vitest", NEEDS), "package-lock.json": "" }, "npm ci", "npm test"],
    [
      { "package.json": manifest("vitest", NEEDS), "pnpm-lock.yaml": "" },
      "pnpm install --frozen-lockfile",
      "pnpm test",
    ],
    [{ "package.json": manifest('echo "Error: no test specified" && exit 1') }, undefined, undefined],
    [{ "package.json": manifest(undefined, { directories: { test: "t" } }), "go.mod": "" }, undefined, "go test ./..."],
    [{ "deno.json": '{ "test": { "include": ["t"] } }' }, undefined, "deno test"],
    [{ "pyproject.toml": "[tool.pytest.ini_options]" }, undefined, "python -m pytest"],
    [{ Makefile: "all:\r\ntest: all\r\n" }, undefined, "make test"],
    [{ "README.md": "" }, undefined, undefined],
  ];
  for (const [files, setup, check] of cases) {
    using box = Sandbox.repository(files);
    const found = await detectCommands(new Git(box.project, box.env), "HEAD");
    assert.deepEqual([found.setup, found.check], [setup, check], JSON.stringify(files));
  }
});
