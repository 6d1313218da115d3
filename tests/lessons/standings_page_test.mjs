import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage } from "../support/browser.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const MARKUP = "<img src=x>";
const ENTRIES = {
  "ada.asl": "idle.\n",
  [`${MARKUP}.asl`]: "idle.\n",
  "crash.py": `raise SystemExit("${MARKUP} für dich")\n`,
  "50% #1.txt": "No bot.\n",
};
mkdirSync(join(folder, "entries"));
for (const [name, text] of Object.entries(ENTRIES)) {
  writeFileSync(join(folder, "entries", name), text);
}
hamlet("tournament", "entries", "--rounds=1", "--set=ticks=8", "--stall-timeout=50", "--out=cup");

const open = (t) =>
  openPage(t, browser, pathToFileURL(join(folder, "cup/standings.html")).href, { offline: true });

test("a match opens as a replay under the entries' names", async (t) => {
  const page = await open(t);
  assert.equal(await page.locator("#matches tbody tr").count(), 12);
  await page.locator("#standings").getByRole("link", { name: "ada" }).click();
  assert.equal(await page.locator("#matches tbody tr").count(), 6);
  assert.equal(await page.locator("img").count(), 0);
  await page.getByRole("link", { name: "Watch" }).first().click();
  await page.locator(".cast b").first().waitFor();
  assert.deepEqual((await page.locator(".cast b").allTextContents()).sort(), [
    `${MARKUP} · Red1`,
    `${MARKUP} · Red2`,
    "ada · Blue1",
    "ada · Blue2",
  ]);
});

test("a forfeit leads to its reason and the entry's output, as text", async (t) => {
  const page = await open(t);
  await page.getByLabel("Only forfeits").check();
  assert.equal(await page.locator("#matches tbody tr").count(), 10);
  await page.getByRole("link", { name: "exited" }).first().click();
  await page.getByText(`${MARKUP} für dich`).waitFor();
  assert.match(await page.locator("body").innerText(), /crash, as Blue\d, printed/);
  await page.goBack();
  await page.getByRole("link", { name: "why it is out" }).click();
  await page.getByText("is not a .cpp").waitFor();
});
