import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage, start } from "../support/browser.mjs";

const browser = await launchBrowser();
after(() => browser.close());

hamlet("batch", "town", "--runs=3", "--ticks=900", "--vary=loss=0,0.4", "--out=study");

/** Runs in the page. Lists what a reader could not read. */
function illegible() {
  const faults = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push("the page is wider than the screen");
  const box = (element) => element.getBoundingClientRect();
  for (const svg of document.querySelectorAll("svg[viewBox]")) {
    if (box(svg).width < svg.viewBox.baseVal.width - 1) faults.push(`shrunk: ${svg.textContent}`);
    const cells = [...svg.querySelectorAll("[aria-label=cell] rect")].map(box);
    for (const text of cells.length > 0 ? svg.querySelectorAll("[aria-label=text] text") : []) {
      if (box(text).width > cells[0].width) faults.push(`wider than its cell: ${text.textContent}`);
    }
    const labels = [
      ...svg.querySelectorAll(".tick text, [aria-label='x-axis tick label'] text"),
    ].filter((text) => !text.getAttribute("transform")?.includes("rotate"));
    labels.slice(1).forEach((text, i) => {
      const [a, b] = [box(labels[i]), box(text)];
      if (a.right > b.left && b.right > a.left) faults.push(`labels meet: ${text.textContent}`);
    });
  }
  return faults;
}

/** Opens a report with the network off, and presses every button of its pickers. */
async function openReport(t, ...args) {
  hamlet("report", ...args, "--out=page.html", "--set=analysis.endings.<img x>=kisses");
  const url = pathToFileURL(join(folder, "page.html")).href;
  const page = await openPage(t, browser, url, { offline: true });
  const undrawn = await page.evaluate(() => {
    for (const button of document.querySelectorAll(".picker button")) button.click();
    const panels = [...document.querySelectorAll(".panel")];
    return panels.filter((panel) => !panel.querySelector("svg, table, dl, p:not(.note)")).length;
  });
  assert.equal(undrawn, 0);
  assert.equal(await page.locator("img").count(), 0);
  assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|⚠/);
  assert.deepEqual(await page.evaluate(illegible), []);
  return page;
}

async function checkOnPhone(page) {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.waitForFunction(
    () =>
      document.documentElement.scrollWidth <= 390 &&
      document.querySelector("svg[viewBox][width='360'], svg[viewBox][width='345']"),
  );
  assert.deepEqual(await page.evaluate(illegible), []);
}

const sectionsOf = (page) => page.locator("nav a").allTextContents();
const COMMON = ["Actions", "Movement", "Messages", "Outliers"];

test("a batch's page compares its settings, and saves the tables that lie beside it", async (t) => {
  const page = await openReport(t, "study");
  assert.deepEqual(await sectionsOf(page), [
    "Results",
    "Differences",
    "Endings",
    "Feelings",
    "Sub-scenes",
    "Stories",
    ...COMMON,
  ]);
  assert.match(await page.locator("#endings").innerText(), /<img x>/);
  const loss = page.locator("#messages .multiples > div").first();
  assert.equal(await loss.locator("circle").count(), 2);

  const byAction = page.locator("#messages .panel").last();
  await byAction.getByRole("button", { name: "loss=0", exact: true }).click();
  const lost = await byAction.locator("tbody td:nth-child(4)").allTextContents();
  assert.deepEqual(new Set(lost), new Set(["0"]));

  await page.getByText("actions.csv").last().click();
  const download = page.waitForEvent("download");
  await page.getByText("Save as CSV").click();
  assert.equal(
    readFileSync(await (await download).path(), "utf8"),
    readFileSync(join(folder, "page-tables/actions.csv"), "utf8"),
  );
  await checkOnPhone(page);
});

test("one setting's page sets the paper's figures beside ours", async (t) => {
  const page = await openReport(t, "study", "--only=loss=0.4");
  assert.match(await page.locator("#results").innerText(), /with Anne[^]*Bída 2009/);
  await checkOnPhone(page);
});

test("what a page says of every run is true of every run", async (t) => {
  // Only the first run reports anything.
  const script = {
    2: [
      ["note", "found", 1],
      ["level", "needs", "food", 1],
    ],
  };
  const near = (path) => fileURLToPath(new URL(path, import.meta.url));
  const actor = `PYTHONPATH='${near("../../client/python")}' python3 '${near("actor.py")}'`;
  const bot = `if mkdir first 2>/dev/null; then ${actor} '${JSON.stringify(script)}'; else ${actor} {}; fi`;
  hamlet(
    "batch",
    "sandbox",
    "--runs=4",
    "--ticks=8",
    "--jobs=1",
    `--cast=Ada=${bot}`,
    "--out=rare",
  );
  const text = await (await openReport(t, "rare")).locator("#endings").innerText();
  assert.deepEqual(text.match(/In every run.*/g), ["In every run, ticks is 8."]);
  assert.match(text, /Ada\.found\s+4\s+0\.25\s/);
  assert.match(text, /Over only some of the 4 runs.*: Ada\.needs\.food \(1\)\./);
});

test("a run's page tells each character's story, and lays events over feelings", async (t) => {
  const page = await openReport(t, "study/runs/setting1-seed1.hamlet");
  assert.deepEqual(await sectionsOf(page), [
    "Results",
    "Story",
    "Feelings",
    "Timelines",
    ...COMMON,
  ]);
  await page.locator("#story").getByRole("button", { name: "Anne" }).click();
  assert.match(await page.locator("#story .story").innerText(), /I was with Bruno at the cinema/);
  assert.ok((await page.locator("#feelings .panel").first().locator("circle").count()) > 10);
  assert.match(await page.locator("main > .note").innerText(), /seed 1, no loss/);
  await checkOnPhone(page);
});

test("a panel on one character names them, and its command opens the viewer on them", async (t) => {
  hamlet("batch", "gather", "--runs=1", "--ticks=260", "--out=game");
  const page = await openReport(t, "game");
  assert.match(await page.locator("#results").innerText(), /red wins/);
  assert.match(
    await page.locator("#actions .panel").last().innerText(),
    /Character\s+Red1\s+To\s+Blue/,
  );
  const pairs = page.locator(".panel", { hasText: "Sub-scene pairs" });
  await pairs.getByRole("button", { name: "Blue2" }).click();
  const command = await pairs.locator(".command").first().textContent();
  const [url] = await start(t, ...command.split(" ").slice(1)).line(/http:\S+/);
  assert.match(url, /#tick=\d+&agent=Blue2$/);
});

test("a run's results answer no as plainly as yes, and a crowd's trails show together", async (t) => {
  const { outcome } = JSON.parse(
    hamlet("run", "fire", "--transport=inproc", "--record=fire.hamlet", "--json"),
  );
  const page = await openReport(t, "fire.hamlet");
  const tiles = await page.locator(".tiles dd").allTextContents();
  assert.equal(tiles[0], String(outcome.alive));
  assert.deepEqual(tiles.slice(1).sort(), ["no", "no", "no", "yes"]);
  assert.equal(await page.locator("#movement [aria-label=dot] circle").count(), 15);
  await page.locator("#movement select").selectOption("Alba");
  assert.equal(await page.locator("#movement [aria-label=dot] circle").count(), 1);
});

test("a school's page draws each child's behaviour and every friendship", async (t) => {
  hamlet(
    "batch",
    "school",
    "--runs=1",
    "--ticks=600",
    "--vary=coping.adapts=false,true",
    "--one-at-a-time",
    "--out=school",
  );
  const page = await openReport(t, "school");
  assert.deepEqual((await sectionsOf(page)).slice(0, 4), [
    "Results",
    "Clusters",
    "Ties",
    "Differences",
  ]);
  // The last button that was pressed chose the last setting.
  const { ties } = JSON.parse(
    hamlet("report", "school/runs/setting2-seed1.hamlet", "--json"),
  ).tables;
  const graph = page.locator("#ties .panel").first();
  assert.equal(await graph.locator("[aria-label=line] path").count(), ties.length);
  assert.equal(await graph.locator("[aria-label=dot] circle").count(), 20);
  assert.match(
    await page.locator("#clusters .panel").first().innerText(),
    /1: (play|read|visit_friend)/,
  );
  await checkOnPhone(page);
});
