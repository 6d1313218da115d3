// "Why?" in the log: from a server, and in an exported file.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage, start } from "../support/browser.mjs";
import { atTick, press, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const FILE = "why.hamlet";
const PATTERN = "action text=COMPLIMENT";
hamlet("run", "town", "--transport=inproc", "--ticks=700", `--record=${FILE}`);
const match = JSON.parse(hamlet("find", FILE, PATTERN, "--json").trim().split("\n").at(-1));
const trail = JSON.parse(hamlet("why", FILE, PATTERN, `--tick=${match.tick}`, "--json"));

async function followTrail(t, url) {
  const page = await openPage(t, browser, url, still);
  await atTick(page, match.tick);
  const lines = page.locator(".log li:not(.more)");
  const asked = lines.filter({ hasText: "compliments" }).last();
  await asked.waitFor();
  const why = page.getByRole("button", { name: "Why?" });
  assert.deepEqual(await lines.filter({ hasNot: why }).allTextContents(), []);
  await asked.locator(why).click();

  const steps = page.getByLabel("Causes").locator("li");
  await steps.filter({ hasText: trail.end }).waitFor();
  const shown = await steps.allTextContents();
  assert.equal(shown.length, trail.steps.length + 1);
  for (const [i, { text }] of trail.steps.entries()) assert.ok(shown[i].endsWith(text), shown[i]);
  const reason = trail.steps.findIndex(({ kind }) => kind === "reason");
  assert.ok(reason > 0 && !/because \w+'s reason/.test(shown[reason]), shown[reason]);

  const last = trail.steps.length - 1;
  assert.ok(trail.steps[last].tick < match.tick);
  await steps.nth(last).locator("p").click();
  await atTick(page, trail.steps[last].tick);
  await press(page, "Back to the log");
  await page.getByLabel("Causes").waitFor({ state: "hidden" });
}

test("a line's causes are those of the command, and each leads to its moment", async (t) => {
  const replay = start(t, "replay", FILE, "--watch", `--tick=${match.tick}`);
  await followTrail(t, (await replay.line(/http:\S+/))[0]);
});

test("an exported page answers too", async (t) => {
  const path = join(folder, "why.html");
  writeFileSync(path, hamlet("export", FILE, "--format=html"));
  await followTrail(t, `${pathToFileURL(path)}#tick=${match.tick}`);
});
