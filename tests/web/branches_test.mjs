// Branches in a real browser. What the page shows is compared with what the commands say.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage } from "../support/browser.mjs";
import { atTick, launch, press, rows, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const TOWN = "town.hamlet";
hamlet("run", "town", "--transport=inproc", "--ticks=480", "--loss=0.15", "--record", TOWN);

test("a fork from the playhead stands beside its recording", async (t) => {
  const { url } = await launch(
    t,
    "replay",
    TOWN,
    "--watch",
    "--control-token=teacher",
    "--watch-token=class",
  );
  const page = await openPage(t, browser, `${url}#tick=100&token=class`, still);
  await atTick(page, 100);
  await press(page, "What if…");
  await page.getByLabel("Token", { exact: true }).fill("teacher");
  await press(page, "Go on");
  await page.getByLabel("Someone is absent").check();
  await page.getByLabel("The change").selectOption({ label: "Anne is absent" });
  await press(page, "Play the branch");

  const [trunk, branch] = ["As it happened", "The branch"].map((name) =>
    page.getByRole("region", { name, exact: true }),
  );
  await branch.getByText("--fork 100 --without Anne").waitFor();
  await press(page, "The stories part at tick 101");
  await atTick(page, 101);
  await branch.getByRole("img", { name: /showing Bruno, Clementine/ }).waitFor();
  await trunk.getByRole("img", { name: /showing Bruno, Anne, Clementine/ }).waitFor();
  const [left, right] = await Promise.all([trunk, branch].map((side) => side.boundingBox()));
  assert.ok(left.x + left.width <= right.x && left.width > 600 && right.width > 600);

  hamlet("replay", TOWN, "--fork=100", "--without=Anne", "--record=alone.hamlet");
  await page.getByLabel("Tick", { exact: true }).fill("480");
  for (const [side, file] of [
    [trunk, TOWN],
    [branch, "alone.hamlet"],
  ]) {
    const said = rows(file).findLast(({ type, text }) => type === "say" && /[.!?]/.test(text));
    const words = /, ([^.!?]*)/.exec(said.text)[1];
    const time = page.getByTitle(`Go to tick ${said.tick}`, { exact: true });
    await side.locator(".log li", { hasText: words, has: time }).waitFor();
  }

  await branch.getByTitle("Go to tick 101", { exact: true }).first().click();
  await atTick(page, 101);
  await press(page, "Close the branch");
  await page.getByRole("complementary", { name: "Story" }).waitFor();
  assert.equal(await page.locator("canvas.picture").count(), 1);
});

test("an exported branch shows its fork and each tick's seed, and says why it cannot fork", async (t) => {
  hamlet("replay", TOWN, "--fork=240", "--seed=7", "--record=seven.hamlet");
  writeFileSync(join(folder, "seven.html"), hamlet("export", "seven.hamlet", "--format=html"));
  const page = await openPage(
    t,
    browser,
    `${pathToFileURL(join(folder, "seven.html"))}#tick=10`,
    still,
  );
  const labelled = (text) => page.locator("h1", { hasText: text }).waitFor();
  await atTick(page, 10);
  await labelled("seed 1 · branch from 1:00");
  await press(page, "A branch begins after tick 240, seed 7");
  await atTick(page, 240);
  await labelled("seed 1 ·");
  await press(page, "Step forward");
  await labelled("seed 7 · branch from 1:00");
  await press(page, "What if…");
  await page.getByRole("dialog").getByText("hamlet replay FILE --watch --tick 241").waitFor();
});
