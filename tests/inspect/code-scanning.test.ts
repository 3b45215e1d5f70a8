import assert from "node:assert/strict";
import { findExecutable } from "../../lib/platform/executable.ts";
import { Sandbox } from "../support/sandbox.ts";

const GH = findExecutable("gh", Deno.env.toObject());

function alert(number, path, severity = "warning", level = null) {
  const rule = { id: "js/xss", description: "Cross-site scripting", severity, security_severity_level: level };
  return { number, rule, most_recent_instance: { location: path ? { path, start_line: 7 } : {} } };
}

/** The real gh, with a scratch configuration that sends every request to a local socket. */
function forge(box, respond) {
  const path = `${box.root}/forge.sock`;
  Deno.symlinkSync(GH, `${box.bin}/gh`);
  box.write({ ".config/gh/config.yml": `version: "1"\nhttp_unix_socket: ${path}\n` }, box.env.HOME);
  Object.assign(box.env, { GH_TOKEN: "dummy", GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "0", DO_NOT_TRACK: "1" });
  box.git("remote", "add", "origin", "git@github.com:acme/shop.git");
  return Deno.serve({ path, onListen() {} }, respond);
}

function paged(alerts) {
  return (request) => {
    const { pathname, searchParams: query } = new URL(request.url.replace(/^http\+unix/, "http"));
    if (pathname !== "/repos/acme/shop/code-scanning/alerts" || query.get("state") !== "open") {
      return Response.json({ message: "Not Found" }, { status: 404 });
    }
    const size = Math.min(100, Number(query.get("per_page") ?? 30));
    return Response.json(alerts.slice(size * (query.get("page") - 1), size * query.get("page")));
  };
}

Deno.test("every page is read, routed and filed once", { ignore: !GH }, async () => {
  using box = Sandbox.repository();
  const alerts = [];
  await using _ = forge(box, paged(alerts));
  assert.equal(await box.ok("code-scanning"), "no open alert\n");
  await box.ok("init");
  alerts.push(...Array.from({ length: 120 }, (_, index) => alert(index + 1, "src/a.js")));
  await box.ok("code-scanning --commit");
  assert.equal((await box.task("developer:T-0001")).priority, "P2");

  alerts.push(alert(121, "src/a.js", "warning", "high"), alert(122, "docs/a.md", "error"), alert(123, null, "note"));
  const plan = await box.exits(1, "code-scanning --limit 2");
  assert.match(plan, /^121 \[high\] js\/xss src\/a.js:7 -> developer\n122 .* -> developer \(for technical-writer\)\n/);
  assert.match(await box.exits(1, "code-scanning --commit"), /2 tasks filed, 1 already queued/);
  assert.match(await box.exits(1, "code-scanning --commit"), /0 tasks filed, 3 already queued/);
  const { tasks } = await box.json("task list --all");
  assert.deepEqual(tasks.map(({ ref, priority }) => `${ref} ${priority}`).sort(), [
    "ceo:T-0001 P2",
    "developer:T-0001 P0",
    "developer:T-0002 P0",
  ]);
  assert.match((await box.task("ceo:T-0001")).evidence[0].text, /#123: gh api/);
});

Deno.test("a forge that does not answer with alerts verifies nothing", { ignore: !GH }, async () => {
  using box = Sandbox.repository();
  const answers = [Response.json({ message: "no analysis found" }, { status: 404 }), new Response("<html>")];
  let requests = 0;
  await using _ = forge(box, () => answers[requests++]);
  assert.match(await box.exits(2, "code-scanning"), /^- cannot verify: unreadable: .*no analysis found/);
  assert.match(await box.exits(2, "code-scanning"), /unreadable: .*JSON/);
  assert.match(await box.exits(2, "code-scanning", { env: { GH_TOKEN: "" } }), /unreadable: .*gh auth login/);
  box.git("remote", "set-url", "origin", "https://forge.invalid/acme/shop");
  const env = { GH_ENTERPRISE_TOKEN: "dummy" };
  assert.match(await box.exits(2, "code-scanning", { env }), /forge.invalid is not a GitHub host/);
  assert.equal(requests, 2);
});

Deno.test("without a forge or without gh, the gate is unreadable", async () => {
  using box = Sandbox.repository();
  assert.match(await box.exits(2, "code-scanning"), /^- cannot verify: unreadable: .*no origin/);
  box.git("remote", "add", "origin", "/srv/git/shop.git");
  assert.match(await box.exits(2, "code-scanning"), /not a repository on a forge/);
  box.git("remote", "set-url", "origin", "https://github.com/acme/shop");
  assert.match(await box.exits(2, "code-scanning"), /gh is not on PATH/);
});
