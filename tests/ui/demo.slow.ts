import assert from "node:assert/strict";
import { build } from "../../scripts/build.ts";
import { Sandbox } from "../support/sandbox.ts";
import { HOSTILE, openBrowser, openPage, startDemo } from "./support.ts";

Deno.test("the built program's dashboard follows the demo team to STOP", async (t) => {
  using box = new Sandbox();
  await build(`${box.root}/dist`);
  await using browser = await openBrowser();
  await using demo = await startDemo(box, `${box.root}/dist/teamwork.js`, 2000);
  box.project = demo.project;
  const page = await openPage(browser, demo.url);

  await t.step("agents are seen at work, and the graph marks the critical path", async () => {
    await page.region("Agents").getByText("working", { exact: true }).first().waitFor();
    await page.tab("Graph");
    await page.locator(".node.critical", { hasText: "Join the parts" }).waitFor();
    assert.equal(await page.locator(".node").count(), 6);
    assert.equal(await page.locator(".node.critical", { hasText: "Print numbers" }).count(), 0);
  });

  await t.step("a blocked task comes first, and its title stays text on every view", async () => {
    await box.ok(["task", "add", "developer", HOSTILE, "--body", HOSTILE, "--status", "blocked"]);
    for (const view of ["Board", "Graph", "Criteria", "Overview"]) {
      await page.tab(view);
      await page.locator(`nav [aria-current]`, { hasText: view }).waitFor();
      await page.getByText(HOSTILE).first().waitFor();
      assert.equal(await page.locator("main img").count(), 0, view);
    }
    assert.equal(await page.getByRole("region").first().getAttribute("aria-label"), "Needs you");
    await page.region("Needs you").getByRole("link", { name: HOSTILE }).click();
    await page.region("Brief").getByText(HOSTILE).waitFor();
    assert.equal(await page.locator("main img").count(), 0);
    assert.match(await page.title(), /^\(1\) /);
    await box.ok("task rm developer T-0007");
    await page.getByRole("alert").getByText("T-0007").waitFor();
  });

  await t.step("a page of another origin cannot act, even with the token, and none is served without it", async () => {
    const html = () => new Response("<title>Other</title>", { headers: { "content-type": "text/html" } });
    await using elsewhere = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, html);
    await using foreign = await browser.newPage();
    await foreign.goto(`http://127.0.0.1:${elsewhere.addr.port}/`);
    const body = JSON.stringify({ command: "task add", input: { agent: "developer", title: "Foreign" } });
    const post = ([url, body]) => fetch(`${url}act`, { method: "POST", mode: "no-cors", body }).catch(String);
    await foreign.evaluate(post, [demo.url, body]);
    assert.equal((await box.json("task show Foreign")).error.code, "unknown-task");
    assert.equal((await foreign.goto(new URL(demo.url).origin)).status(), 403);

    await foreign.goto(demo.url);
    await assert.rejects(foreign.evaluate((markup) => document.body.innerHTML = markup, HOSTILE), /TrustedHTML/);
  });

  await t.step("the criteria end with executed evidence and nothing in the way", async () => {
    await page.tab("Criteria");
    await page.region("Nothing blocks STOP").waitFor({ timeout: 90_000 });
    assert.match(await page.region("Acceptance criteria").innerText(), /verified[^]*executed\s+pass/);
    await page.button("Confirm").click();
    await page.getByRole("status").getByText("the ledger verifies").waitFor();
  });

  await t.step("a task's page has its brief, output, diff, checks, verdicts and trace", async () => {
    await page.tab("Board");
    await page.region("Closed").getByText("Evaluate a syntax tree").click();
    await page.region("Changes").getByText('throw new RangeError("division by zero")').waitFor();
    assert.match(await page.region("Verdicts").innerText(), /pass\s+by reviewer[^]*fail[^]*1 \/ 0 gives Infinity/);
    await page.region("Checks").locator("summary").click();
    await page.region("Checks").getByText("ok evaluate.test.js").waitFor();
    await page.region("Trace").getByText("review.fail").waitFor();
    const output = page.region("Agent output");
    await output.getByRole("button", { name: "work" }).first().click();
    await output.getByText("Done, and all tests pass.").waitFor();
    await output.getByText("The brief it was given").click();
    assert.match(await output.locator("pre").innerText(), /Evaluate a syntax tree/);
  });

  await t.step("the timeline has a bar for each run, and the cost is unknown", async () => {
    const { runs, agents } = await box.json("status");
    await page.tab("Timeline");
    await page.region("Latest runs").waitFor();
    assert.equal(await page.locator(".bar").count(), runs);
    assert.equal(await page.locator(".lane").count(), agents.filter(({ run }) => run).length);
    await page.tab("Cost");
    assert.match(await page.region("Cost").innerText(), /unknown/);
    assert.doesNotMatch(await page.locator("body").innerText(), /\$/);
  });

  await t.step("every view fits a narrow window, and the theme follows the system", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    const landmarks = {
      "": "Recent runs",
      "board": "Closed",
      "graph": "Dependencies",
      "timeline": "Latest runs",
      "cost": "By agent",
      "criteria": "Test records",
      "task/developer:T-0002": "Trace",
      "agent/reviewer-1": "Messages",
    };
    for (const [view, landmark] of Object.entries(landmarks)) {
      await page.goto(`${demo.url}#/${view}`);
      await page.region(landmark).waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    }
    const brightness = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)));
    };
    assert.ok(await brightness("dark") < 50 && await brightness("light") > 200);
  });

  await t.step("Ctrl-C ends it, and the page says so", async () => {
    assert.deepEqual(page.faults, []);
    assert.equal((await demo.interrupt()).code, 0);
    await page.getByRole("alert").getByText("does not answer").waitFor();
  });
});
