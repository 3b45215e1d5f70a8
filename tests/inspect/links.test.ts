import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

const issues = async (box, line, options) =>
  (await box.json(line, options)).issues.map(({ file, line, kind, target }) => `${file}:${line} ${kind} ${target}`);

Deno.test("links reads Markdown as a renderer does", async () => {
  using box = new Sandbox();
  box.write({
    "my file (1).md": "",
    "100%.md": "",
    "node_modules/x/README.md": "[skipped](nowhere.md)",
    "README.md": [
      "\ufeff[a](<my file (1).md>) [b](my%20file%20(1).md#top) [c](#top) [d](100%.md) <https://deno.com>",
      "[e](gone.md) and ![f](/root.png)",
      "",
      "`[code](no.md)` [https://deno.com](https://deno.com) [g][ref] [h](http://localhost:80) [m](mailto:a@example.com)",
      "```",
      "[fenced](no.md) https://deno.com",
      "```",
      "| x |",
      "|---|",
      "| [i](www.deno.com) [j](https://intranet/page) |",
      "",
      'See https://deno.com/manual or <a href="no.html">https://deno.com</a>',
      "",
      "[ref]: missing.md",
    ].join("\r\n"),
  });
  assert.deepEqual(await issues(box, "links"), [
    "README.md:2 broken gone.md",
    "README.md:2 broken /root.png",
    "README.md:4 broken missing.md",
    "README.md:10 bad-external www.deno.com",
    "README.md:10 bad-external https://intranet/page",
    "README.md:12 bare-url https://deno.com/manual",
  ]);
  assert.match(await box.exits(1, "links --limit 1"), /^README.md:2: broken link: gone.md\n.*5 more.*\n6 issues/);
});

Deno.test("pages under docs must link back, unless --no-reciprocity", async () => {
  using box = Sandbox.repository({ "README.md": "[a](docs/a.md)", "docs/a.md": "[b](b.md)", "docs/b.md": "" });
  assert.deepEqual(await issues(box, "links", { cwd: `${box.project}/docs` }), [
    "docs/a.md:1 missing-back-link docs/b.md",
  ]);
  await box.ok("links --no-reciprocity");
  box.write({ "docs/b.md": "[a](./a.md#top)" });
  await box.ok("links");
});

Deno.test("a new team's own documents have no link issue", async () => {
  using box = Sandbox.repository();
  await box.ok("init --roster full");
  assert.ok((await box.json("links")).files > 10);
  await box.ok("links");
});
