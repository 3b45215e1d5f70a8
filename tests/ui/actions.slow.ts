import assert from "node:assert/strict";
import { isRunning, scriptedTeam } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { openDashboard, recordRun } from "../web/support.ts";
import { HOSTILE, openBrowser, openPage } from "./support.ts";

async function fillIn(page, label, text) {
  await page.getByRole("dialog").getByLabel(label).fill(text);
  await page.getByRole("dialog").locator("[type=submit]").click();
}

Deno.test("a task is added by keyboard alone, and a refusal keeps what was typed", async () => {
  using box = await scriptedTeam();
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  const page = await openPage(browser, site.url);
  const { keyboard } = page;
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  for (const text of ["Typed", "", "P0", "", "", "nowhere"]) {
    await keyboard.type(text);
    await keyboard.press(text === "nowhere" ? "Enter" : "Tab");
  }
  await page.getByRole("alert").getByText('"nowhere" was not found').waitFor();
  await keyboard.press("ControlOrMeta+A");
  await keyboard.press("Backspace");
  await keyboard.press("Enter");
  await page.getByRole("status").getByText("added developer:T-0001 [P0] Typed").waitFor();
  assert.equal((await box.task("Typed")).priority, "P0");
  await page.locator("button:focus", { hasText: "Add task" }).waitFor();
  assert.deepEqual(page.faults, []);
});

Deno.test("an agent is started, watched, stopped and resumed", async () => {
  const firstTurn = `echo $$ > "$OUT/pid"; echo '${HOSTILE}'; until [ -e "$OUT/go" ]; do sleep 0.1; done; echo second`;
  using box = await scriptedTeam({ work: `if [ $TURN = 1 ]; then ${firstTurn}; sleep 60; fi; touch made` });
  await box.ok("task add developer Slow --key slow");
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  try {
    const page = await openPage(browser, site.url, "task/developer:T-0001");
    await page.button("Start the team").click();
    await page.getByLabel("Log").getByText(HOSTILE).waitFor();
    box.write({ go: "" }, box.out);
    await page.getByLabel("Log").getByText("second").waitFor();

    await page.region("Agent output").getByRole("link").click();
    await page.getByRole("button", { name: "Stop developer" }).click();
    await page.getByRole("status").getByText("1 run ended").waitFor();
    assert.equal(isRunning(box.output("pid")), false);
    await page.getByRole("button", { name: "Resume developer" }).click();
    await fillIn(page, "Message", "Go on, quickly");
    await page.region("Messages").getByText("answered").waitFor();
    assert.match(box.output("work-slow.2"), /Go on, quickly/);
    await page.getByText("1 of 1 done").waitFor();
    assert.deepEqual(page.faults, []);
  } finally {
    await box.ok("shutdown");
  }
});

Deno.test("the user's verdict holds only for the commit that was shown", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs --agents developer,reviewer --check true");
  await box.ok("task add developer Greet");
  await box.ok("task next developer");
  await box.ok("branch start --agent developer --task T-0001 --worktree");
  const submit = async (text) => {
    const commit = box.commit({ "hello.txt": text }, "greet", (await box.task("Greet")).worktree);
    await box.ok("selfcheck developer T-0001 --note read --test ran");
    await box.ok("pr open --agent developer --task T-0001");
    return commit;
  };
  await submit("first draft\n");
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  const page = await openPage(browser, site.url);
  await page.getByRole("link", { name: "Review developer:T-0001" }).click();
  await page.button("Fail the review").click();
  await fillIn(page, "What is wrong", "Too curt");
  await page.region("Verdicts").getByText("Too curt").waitFor();

  await submit("second draft\n");
  await page.region("Changes").getByText("+second draft").waitFor();
  await page.button("Pass the review").click();
  await box.ok("review developer T-0001 --by reviewer --result fail --findings Again");
  const third = await submit("third draft\n");
  await page.getByText("+third draft").waitFor();
  await fillIn(page, "What you checked", "Read the second draft");
  await page.getByRole("dialog").getByText("not for the commit").waitFor();
  assert.equal((await box.task("Greet")).verdict, null);
  await page.keyboard.press("Escape");
  await page.getByText("A new commit was submitted").waitFor();

  await page.button("Pass the review").click();
  await fillIn(page, "What you checked", "Read the third draft");
  await page.getByRole("status").getByText("merged developer:T-0001").waitFor();
  const { verdict } = await box.task("Greet");
  assert.deepEqual([verdict.by, verdict.commit, box.read("hello.txt")], ["user", third, "third draft\n"]);
  assert.deepEqual(page.faults, []);
});

Deno.test("what needs the user is dealt with on the page, and evidence and cost say how sure they are", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs --agents developer,reviewer");
  await box.ok("task add developer Stuck --status blocked");
  await box.ok("task add developer Forced");
  await box.ok("task set developer Forced --status done --force 'no time'");
  await box.ok("send user 'Tabs or spaces?' --question --by developer");
  await box.ok("criteria add --text 'It reads well'");
  await box.ok("criteria verify AC-1 --by reviewer --evidence 'I read it'");
  await box.ok("criteria add --text 'It runs' --check 'echo broken; exit 3'");
  await recordRun(box, "developer", null, { inputTokens: 1000, outputTokens: 500, microUsd: 250_000 });
  await recordRun(box, "reviewer", null);
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  const page = await openPage(browser, site.url);

  await page.getByRole("button", { name: "Answer developer" }).click();
  await fillIn(page, "Message", "Spaces");
  await page.button("Retry developer:T-0001").click();
  for (const { kind, subject } of (await box.json("status")).needs) {
    if (kind === "override") await page.button(`Accept ${subject}`).click();
  }
  await page.getByText("Nothing needs you").waitFor();
  await eventually(async () => (await box.json("status")).needs.length === 0);

  await page.tab("Criteria");
  await page.button("Run the checks").click();
  await page.region("What blocks STOP").getByText("AC-2 is failing").waitFor();
  const criteria = await page.region("Acceptance criteria").innerText();
  assert.match(criteria, /executed\s+fail, exit 3[^]*\nbroken[^]*attested\s+by reviewer[^]*I read it/);
  await page.tab("Cost");
  assert.match(await page.region("Cost").innerText(), /≥ \$0\.25[^]*1 run reported no cost/);
  assert.match(await page.region("By agent").innerText(), /reviewer\S*\s+1\s+unknown\s+unknown/);
  assert.deepEqual(page.faults, []);
});

Deno.test("a task that waits for a dropped one is shown with its command, and no Retry", async () => {
  using box = await Sandbox.withoutGit();
  await box.ok("task add developer First");
  await box.ok("task add developer Second --deps T-0001");
  await box.ok("task set developer T-0001 --status dropped");
  await using site = await openDashboard(box);
  await using browser = await openBrowser();
  const page = await openPage(browser, site.url);
  assert.match(await page.region("Needs you").innerText(), /teamwork task set developer T-0002 --deps/);
  assert.equal(await page.button("Retry developer:T-0002").count(), 0);
});
