import assert from "node:assert/strict";
import process from "node:process";
import { scriptedTeam } from "../support/crew.ts";
import { addManyTasks, openDashboard } from "../web/support.ts";
import { openBrowser, openPage } from "./support.ts";

const CHANGES = 9;
const LIVE_WITHIN_MS = 300;

/** From before the command that changes a title until the frame that shows it. */
async function delayOfChange(box, page, title) {
  await page.evaluate((title) => {
    globalThis.shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.body.textContent.includes(title)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  }, title);
  const started = Date.now();
  await box.ok(["task", "set", "developer", "T-0001", "--title", title]);
  return await page.evaluate(() => globalThis.shown) - started;
}

Deno.test("with 10,000 open tasks, a change shows within 300 ms, and an idle page does nothing", async () => {
  using box = await scriptedTeam();
  await addManyTasks(box, 10_000);
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  const page = await openPage(browser, site.url);

  for (const view of ["", "board", "graph", "criteria", "task/developer:T-0001"]) {
    await page.goto(`${site.url}#/${view}`);
    const delays = [];
    for (let n = 0; n <= CHANGES; n++) {
      delays.push(await delayOfChange(box, page, `Change ${n} on /${view}.`));
      await page.waitForTimeout(150);
    }
    // The first change also waits for the view to load.
    const sorted = delays.slice(1).sort((a, b) => a - b);
    const median = sorted[CHANGES >> 1];
    const elements = await page.locator("*").count();
    console.log(`#/${view}: median ${median} ms, slowest ${sorted.at(-1)} ms, ${elements} elements`);
    assert.ok(median < LIVE_WITHIN_MS && elements < 2000, view);
  }

  await page.tab("Board");
  await page.getByLabel("Search titles").pressSequentially("number 9999");
  await page.locator(".column li:only-child", { hasText: "Task number 9999" }).waitFor();
  await page.tab("Overview");
  await page.region("Recent runs").waitFor();

  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  const scriptSeconds = async () =>
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  await page.waitForTimeout(500);
  const [before, cpuBefore] = [await scriptSeconds(), process.cpuUsage()];
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const { user, system } = process.cpuUsage(cpuBefore);
  const script = await scriptSeconds() - before;
  console.log(`idle for 3 s: ${script * 1000} ms of script, ${(user + system) / 1000} ms of the server's process`);
  assert.equal(script, 0);
  assert.deepEqual(page.faults, []);
});
