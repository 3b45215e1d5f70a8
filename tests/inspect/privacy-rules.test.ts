import assert from "node:assert/strict";
import { personalDataRules } from "../../lib/inspect/personal-data-rules.ts";
import { criticalSecrets, findHits, SECRET_RULES } from "../../lib/inspect/privacy-rules.ts";
import { TextScan } from "../../lib/inspect/text-scan.ts";
import { address, homePath, keyHeader, randomText, token } from "./secrets.ts";

const RULES = [...SECRET_RULES, ...personalDataRules("agents.example.org", ["corp.internal"])];
const random = randomText(40);

Deno.test("credentials are critical, once each", () => {
  const prefixes = "sk- sk-ant-api03- github_pat_ AIza wandb_ gsk_ xai- pplx- glpat- sk_live_ npm_ hf_ xoxb-".split(
    " ",
  );
  const cases = [
    ...prefixes.map((prefix) => ["api-token", `call("${prefix}${random}")`]),
    ["api-token", `const token = "${token()}";`],
    ["api-token", `"one\\n${token()}"`],
    ["api-token", `AKIA${randomText(16).toUpperCase()}`],
    ["api-token", `SG.${randomText(22)}.${random}`],
    ["api-token", `Authorization: Bearer ${random}`],
    ["private-key", `${keyHeader}\r\n${random}`],
    ["private-key", `"${keyHeader}\\n${random}"`],
    ["private-key", `${keyHeader}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n${random}`],
    ["env-secret", `export AWS_SECRET_ACCESS_KEY=${random}`],
    ["env-secret", `db_password = '${"Tr0ub4dor" + "&3"}'`],
    ["env-secret", `const apiKey: string = "${random}";`],
    ["json-secret", `{"clientSecret": "${random}"}`],
    ["url-password", `postgres://app:${random}@db/main`],
  ];
  for (const [rule, text] of cases) {
    assert.deepEqual(criticalSecrets("src/a.ts", `\n${text}`), [{ rule, line: 2 }], text);
  }
  assert.deepEqual(criticalSecrets("a.json", `{"password":\n"${random}"}`), [{ rule: "json-secret", line: 2 }]);
  for (const path of [".env", "api/.env.local", "id_rsa", ".aws/credentials", ".codex/auth.json"]) {
    assert.deepEqual(criticalSecrets(path, ""), [{ rule: "local-config", line: 0 }], path);
  }
});

Deno.test("ordinary code can land", () => {
  const lines = [
    "const token = await fetchOAuth2Token(client);",
    "password: process.env.DB_PASSWORD,",
    'apiKey: "your-api-key-here",',
    'const SECRET = "${SECRET_FROM_VAULT}";',
    'tokenType: "oauth2_refresh_token",',
    'login({ password: "password' + '123" });',
    '<div class="sk-fading-circle-spinner">',
    `if (pem.startsWith("${keyHeader}")) return;`,
    `GITHUB_TOKEN=ghp_${"x".repeat(36)}`,
    "postgres://postgres:postgres@localhost/app",
    "headers.Authorization = `Bearer ${accessToken}`;",
  ];
  assert.deepEqual(criticalSecrets("src/login.ts", lines.join("\n")), []);
  assert.deepEqual(criticalSecrets("tests/login.test.ts", `password: "${"hunter2".repeat(2)}"`), []);
  for (const path of [".env.example", ".env.local.sample", ".npmrc", "ca.pem", "locales/en/auth.json", ".envoy"]) {
    assert.deepEqual(criticalSecrets(path, ""), [], path);
  }
});

Deno.test("personal data is found, and public stand-ins are not", () => {
  const rulesOf = (text) => findHits(RULES, "notes.txt", text).map((hit) => hit.rule);
  assert.deepEqual(rulesOf(`${address} ${homePath} ${["C:", "Users", "ada"].join("\\")} db.corp.internal ${random}`), [
    "personal-email",
    "home-path",
    "home-path",
    "private-domain",
    "high-entropy-secret",
  ]);
  assert.deepEqual(rulesOf("cat ~/.codex/" + "auth.json"), ["agent-config"]);
  assert.deepEqual(rulesOf("TO" + `DO: the password is ${randomText(9)}`), ["todo-credential"]);
  const harmless = "a@example.com ceo@agents.example.org git@github.com logo@2x.png zod@4.6.7 /home/runner/work " +
    `https://site.org/home/about sha512-${randomText(86)}== ${
      "0a1b2c3d4e".repeat(4)
    } convertUint8ArrayToBase64StringValue`;
  assert.deepEqual(rulesOf(harmless), []);
});

Deno.test("no line makes a scan slow", () => {
  const units = [
    "a",
    "a.",
    "a@",
    "token",
    "token=",
    "secret ",
    "sk-",
    "TODO ",
    "://a:",
    "aB3",
    `${keyHeader} A: `,
    " ",
  ];
  const started = performance.now();
  for (const unit of units) findHits(RULES, "a.txt", unit.repeat(300_000 / unit.length));
  // One quadratic rule alone would take minutes.
  assert.ok(performance.now() - started < 20_000);
});

Deno.test("a file larger than the window yields every secret once, on its line", () => {
  const line = (index) => `${"-".repeat(index % 97)} ${token(index + 1)}\n`;
  const bytes = new TextEncoder().encode(Array.from({ length: 26_000 }, (_, index) => line(index)).join(""));
  const found = [];
  const scan = new TextScan(SECRET_RULES, "a.txt", ({ value }, at) => found.push(value === token(at) ? at : -1));
  for (let offset = 0; offset < bytes.length; offset += 5003) scan.write(bytes.subarray(offset, offset + 5003));
  scan.end();
  assert.deepEqual(found, Array.from({ length: 26_000 }, (_, index) => index + 1));
});
