import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { linesOf } from "../../lib/harness/output.ts";
import { findExecutable } from "../../lib/platform/executable.ts";

export const HOSTILE = "<img src=x onerror=alert(1)>";

/** Chromium, from CHROMIUM or the PATH. Use it as `await using browser = await openBrowser()`. */
export function openBrowser() {
  const executablePath = findExecutable(Deno.env.get("CHROMIUM") ?? "chromium", Deno.env.toObject());
  assert.ok(executablePath, "Install chromium, or set CHROMIUM to a Chromium or Chrome program.");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** A tab on the dashboard. `faults` gathers script errors, policy violations, alerts and requests to other places. */
export async function openPage(browser, url, view = "") {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(30_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
  page.on("dialog", (dialog) => (page.faults.push(`alert: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => request.url().startsWith(url) || page.faults.push(`request: ${request.url()}`));
  page.region = (name) => page.getByRole("region", { name, exact: true });
  page.button = (name) => page.getByRole("button", { name, exact: true });
  page.tab = (name) => page.getByRole("navigation").getByRole("link", { name }).click();
  await page.goto(`${url}#/${view}`);
  await page.getByRole("navigation").waitFor();
  return page;
}

/** Runs `teamwork demo --ui` from an entry file, as its own process. */
export async function startDemo(box, entry, paceMs) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--no-config", entry, "demo", "--ui", "--pace", String(paceMs)],
    cwd: box.project,
    env: { ...box.env, TMPDIR: box.root, DENO_DIR: `${box.root}/empty-cache` },
    clearEnv: true,
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const announced = Promise.withResolvers();
  let said = "";
  const ended = (async () => {
    for await (const line of linesOf(child.stderr)) {
      said += `${line}\n`;
      if (line.startsWith("Dashboard: ")) announced.resolve(line.slice("Dashboard: ".length));
    }
    announced.reject(new Error(said));
    return child.status;
  })();
  let interrupted;
  const interrupt = () => interrupted ??= (child.kill("SIGINT"), ended);
  const url = await announced.promise;
  return { url, project: /calculator in (.+)/.exec(said)[1], interrupt, [Symbol.asyncDispose]: interrupt };
}
