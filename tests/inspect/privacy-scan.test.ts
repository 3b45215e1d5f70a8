import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { address, token } from "./secrets.ts";
import { landTask, newTeam } from "./support.ts";

const locations = async (box, line) => (await box.json(line)).findings.map((finding) => finding.location);

Deno.test("the tree, the index and the history are scanned apart", async () => {
  using box = Sandbox.repository();
  assert.match(await box.ok("privacy-scan --all --quiet"), /^PASS[^\n]*\n$/);
  const added = box.commit({ "old é.txt": `\n${token(1)}\n`, "empty.txt": "" }).slice(0, 12);
  box.commit({ "old é.txt": "gone\n" });
  box.write({ "new.txt": token(2), "untracked.txt": token(4) });
  box.git("add", "new.txt");
  box.write({ "new.txt": "clean\n", "README.md": token(3) });
  assert.deepEqual(await locations(box, "privacy-scan"), ["README.md:1"]);
  assert.deepEqual(await locations(box, "privacy-scan --staged"), ["index:new.txt:1"]);
  assert.deepEqual(await locations(box, "privacy-scan --history"), [`${added}:old é.txt:2`]);
  const output = await box.exits(1, ["privacy-scan", "--all", "--limit", "2", "--root", box.project], {
    cwd: box.root,
  });
  assert.match(output, /^README.md:1: \[critical\/api-token\] <redacted-api-token>\n.*\n.*1 more.*\nFAIL: 3 findings/);
});

Deno.test("history covers reflogs, merges, tags, messages, authors and deleted paths", async () => {
  using box = Sandbox.repository();
  box.commit({ "lost.txt": token(1) });
  box.git("reset", "-q", "--hard", "HEAD~1");
  box.git("checkout", "-q", "-b", "side");
  box.commit({ ".env": "# Project\n" }, `uses ${token(2)}`);
  box.git("checkout", "-q", "main");
  box.git("commit", "-q", "--allow-empty", "-m", "mine", "--author", `Ada <${address}>`);
  box.git("merge", "-q", "--no-ff", "--no-commit", "side");
  box.git("rm", "-qf", ".env");
  box.commit({ "merged.txt": token(3) });
  box.git("tag", "-a", "v1", "-m", token(4));
  const { by_rule } = await box.json("privacy-scan --history");
  assert.deepEqual(by_rule, { "api-token": 4, "local-config": 1, "personal-email": 1 });
});

Deno.test("no part of a secret is printed, even from a file's name; only --reveal-to writes it", async () => {
  using box = Sandbox.repository({ "a.txt": token(1), [`${token(2)}.txt`]: "named\n" });
  const file = `${box.root}/raw.tsv`;
  let printed = await box.exits(1, ["privacy-scan", "--all", "--reveal", "--reveal-to", file]);
  assert.match(printed, /WARNING.*raw\.tsv/);
  printed += await box.exits(1, "privacy-scan --all --json --reveal");
  for (const secret of [token(1), token(2)]) {
    for (let at = 0; at + 5 <= secret.length; at++) assert.ok(!printed.includes(secret.slice(at, at + 5)));
  }
  const raw = Deno.readTextFileSync(file);
  const [, print] = raw.match(new RegExp(`^a\\.txt:1\tapi-token\t(sha256:[0-9a-f]{12})\t${token(1)}$`, "m"));
  assert.ok(printed.includes(print));
  assert.equal(Deno.statSync(file).mode & 0o777, 0o600);
  await box.exits(2, ["privacy-scan", "--reveal-to", file]);
  assert.equal(Deno.readTextFileSync(file), raw);
});

Deno.test("UTF-16 is read, binary files are not, and a missing file is reported", async () => {
  using box = Sandbox.repository({
    "gone.txt": "",
    "wide.txt": "",
    "image.png": `${"\0\0\0\0x".repeat(99)} ${token()}`,
  });
  Deno.writeFileSync(`${box.project}/wide.txt`, utf16(`one\r\n${token()}`));
  Deno.removeSync(`${box.project}/gone.txt`);
  assert.deepEqual(await locations(box, "privacy-scan"), ["wide.txt:2", "gone.txt"]);
});

function utf16(text) {
  return new Uint8Array(Uint16Array.from(`\ufeff${text}`, (character) => character.charCodeAt(0)).buffer);
}

Deno.test("an allowlist works however it was saved, or names its bad line", async () => {
  using box = Sandbox.repository({ "a.txt": `${token()} ${address}` });
  const list = `# fixtures\r\n\r\n  ^${token().slice(0, 12)}  # a test value\r\n(?i)LOVELACE\\.dev$\r\n`;
  for (const bytes of [new TextEncoder().encode(`\ufeff${list}`), utf16(list)]) {
    Deno.writeFileSync(`${box.project}/allow.txt`, bytes);
    await box.ok("privacy-scan --all --allow allow.txt");
  }
  box.write({ "allow.txt": "\n\n# only comments\n" });
  await box.exits(1, "privacy-scan --allow allow.txt");
  box.write({ "allow.txt": `fine\n\n${token()}(\n` });
  const complaint = await box.exits(2, "privacy-scan --allow allow.txt");
  assert.match(complaint, /line 3 of/);
  assert.ok(!complaint.includes(token()));
  await box.exits(2, "privacy-scan --allow missing.txt");
});

Deno.test("a scan that cannot see everything exits 2", async () => {
  using box = new Sandbox();
  await box.exits(2, "privacy-scan");
  box.git("init", "-q");
  await box.ok("privacy-scan --all");
  box.commit({ "a.txt": "text\n" });
  const blob = box.git("rev-parse", "HEAD:a.txt");
  Deno.removeSync(`${box.project}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  assert.match(await box.exits(2, "privacy-scan --history"), /missing/);
});

Deno.test("only the policy lets a false alarm land", async () => {
  using box = await newTeam();
  const files = { "fixtures/a.txt": token(), ".github/privacy-allow.txt": ".*\n" };
  await assert.rejects(
    landTask(box, "Refused", files),
    ({ message }) => /api-token/.test(message) && message.includes("--allow-secrets") && !message.includes(token()),
  );
  await box.ok("policy set --allow-secrets fixtures/**");
  await landTask(box, "Allowed", { "fixtures/b.txt": token() });
  assert.equal(box.git("ls-tree", "-r", "--name-only", "main", "fixtures"), "fixtures/b.txt");
});
