// Recordings in a real browser. What the page shows is compared with what the export says.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage, start } from "../support/browser.mjs";
import { atTick, launch, painted, press, rows, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const TOWN = "town.hamlet";
const summary = JSON.parse(
  hamlet("run", "town", "--transport", "inproc", "--loss", "0.15", "--record", TOWN, "--json"),
);
const events = rows(TOWN);
const proposals = events.filter(
  ({ type, text }) => type === "say" && text.includes("making proposal"),
);
const lost = Object.values(summary.messages).reduce((sum, kind) => sum + kind.lost, 0);

test("a recording's page", async (t) => {
  const [url] = await start(t, "replay", TOWN, "--watch", "--tick", "700").line(/http:\S+/);
  const page = await openPage(t, browser, url, still);
  const goTo = async (tick, more = "") => {
    await page.goto(url.replace("700", tick) + more);
    await atTick(page, tick);
  };

  await t.test("opens at the tick, and fits a laptop", async () => {
    await atTick(page, 700);
    const { width, height } = await page.locator("canvas.picture").boundingBox();
    assert.ok(width >= 700 && height >= 600, `the stage is ${width} by ${height}`);
    const size = await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight]);
    assert.deepEqual(size, [1366, 768]);
  });

  await t.test("steps, jumps, scrubs and plays from the keyboard", async () => {
    await page.keyboard.press(".");
    await atTick(page, 701);
    await page.getByRole("slider", { name: "Tick" }).fill(String(proposals[0].tick - 1));
    await page.keyboard.press("]");
    await atTick(page, proposals[0].tick);
    await page.getByLabel("Speed").selectOption("32");
    await page.getByRole("slider", { name: "Tick" }).fill("2350");
    await page.keyboard.press("Space");
    await atTick(page, 2400);
    await page.getByRole("heading", { name: "The end" }).waitFor();
  });

  await t.test("marks every proposal and every lost message", async () => {
    assert.ok(lost > 0 && proposals.length > 0);
    await page.getByText(`${proposals.length} proposals`, { exact: true }).waitFor();
    await page.getByText(`${lost} lost`, { exact: true }).waitFor();
    await press(page, "Lost only");
    assert.equal(await page.locator(".log li").count(), lost);
    assert.equal(await page.locator(".log li").getByText("Lost on the way to").count(), lost);
    await press(page, "Lost only");
  });

  await t.test("tells the state, why it was entered, and the latest appraisal", async () => {
    const move = events.findLast(({ type, from }) => type === "state" && from === "Anne");
    await goTo(move.tick, "&agent=Anne");
    await page.locator(".reason", { hasText: move.text }).waitFor();
    const felt = rows(TOWN, "--table", "appraisals").findLast(
      (row) => row.agent === "Anne" && row.cause && !/^action_[a-z]+$/.test(row.event),
    );
    await goTo(felt.tick, "&agent=Anne");
    const told = `${felt.event.replaceAll("_", " ")} · caused by ${felt.cause}`;
    await page.getByLabel("Appraisals").getByText(told).first().waitFor();
    for (const part of ["Emotions", "Mood", "Feelings", "Relationships", "Personality"]) {
      await page
        .getByLabel(part, { exact: true })
        .getByText(/\d/)
        .first()
        .waitFor({ state: "attached" });
    }
  });

  await t.test("own sight shows just those whom the batch names", async () => {
    await press(page, "Protocol");
    const counts = new Set();
    for (const tick of [40, 300, 520, 900, 1300, 2000]) {
      await goTo(tick, "&agent=Bruno&sight=own");
      const batch = page.locator(`.protocol h3:text-is("Tick ${tick}") + ol`);
      const seen = [...(await batch.textContent()).matchAll(/PLR .*?{Name (\w+)}/g)].map(
        ([, name]) => name,
      );
      assert.match(
        await page.locator("canvas.picture").getAttribute("aria-label"),
        new RegExp(`showing ${["Bruno", ...seen].join(", ")}$`),
      );
      counts.add(seen.length);
    }
    assert.ok(counts.size > 1);
  });

  await t.test("makes a link to what it shows", async () => {
    await page.keyboard.press(",");
    await atTick(page, 1999);
    await press(page, "Link to this tick");
    assert.match(page.url(), /#tick=1999&.*agent=Bruno/);
  });

  await t.test("its link keeps a dragged camera, and someone who is absent", async () => {
    await goTo(50, "&agent=Nobody&view=2d");
    const link = async () => {
      await press(page, "Link to this tick");
      return page.url();
    };
    for (const key of ["+", "ArrowLeft", "ArrowDown"]) await page.keyboard.press(key);
    await page.getByRole("button", { name: "Ghost", pressed: true }).waitFor();
    const shared = await link();
    assert.match(shared, /agent=Nobody&camera=ghost&at=/);
    await page.keyboard.press("m");
    await page.getByRole("button", { name: "Map", pressed: true }).waitFor();
    await page.reload();
    await page.getByText("Nobody is not in the story at this tick").waitFor();
    assert.equal(await link(), shared);
  });

  await t.test("in a live fork, has four whole ticks of lines from the past", async (t) => {
    const fork = await launch(t, "replay", TOWN, "--fork=1300", "--watch", "--speed=0.1");
    await page.goto(`${fork.url}#tick=1201`);
    await press(page, "Protocol");
    await page.getByText("{Tick 1198}").first().waitFor();
    await page.getByText("{Tick 1201}").first().waitFor();
    assert.equal(await page.locator(".protocol li", { hasText: "BEG" }).count(), 4);
  });
});

test("a tower opens in 3D, orbits, and is cut away by floor", async (t) => {
  hamlet("run", "tower", "--transport", "inproc", "--ticks", "8", "--record", "tower.hamlet");
  const { url } = await launch(t, "replay", "tower.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=4&camera=map`, {
    ...still,
    viewport: { width: 700, height: 500 },
  });
  await page.getByRole("button", { name: "3D", pressed: true }).waitFor();
  await page.addStyleTag({ content: ".picture, .tools, .notices { opacity: 0 }" });
  const pictures = new Set();
  for (const [keys, floor] of [
    [Array(5).fill("PageDown"), 0],
    [["PageUp"], 1],
    [["d", "d"], 1],
  ]) {
    for (const key of keys) await page.keyboard.press(key);
    await page.getByText(`Floor ${floor}`, { exact: true }).waitFor();
    pictures.add((await page.locator(".stage").screenshot()).toString("base64"));
  }
  assert.equal(pictures.size, 3);
});

test("fire, smoke and what someone attends to each show, and each has a switch", async (t) => {
  hamlet("run", "fire", "--transport", "inproc", "--record", "fire.hamlet");
  const { url } = await launch(t, "replay", "fire.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=17&agent=Caio&camera=map`, still);
  await atTick(page, 17);
  // Flames keep their own colour, although each burning cell is also full of smoke.
  for (const [name, colour] of [
    ["fire", [0xd9, 0x2b, 0x0c]],
    ["Caio attends to", [0x0a, 0x6c, 0xff]],
  ]) {
    await painted(page, colour, 500);
    await page.getByLabel(name, { exact: true }).uncheck();
    await painted(page, colour, 0);
  }
  assert.ok(await page.getByLabel("smoke", { exact: true }).isChecked());
});

test("each one in a throng is named or counted, on a tag that is wholly in view", async (t) => {
  const run = ["run", "fire", "--transport=inproc", "--record=throng.hamlet", "--json"];
  const { agents, ticks } = JSON.parse(hamlet(...run));
  const { url } = await launch(t, "replay", "throng.hamlet", "--watch");
  // A larger screen has room for every name.
  const phone = { ...still, viewport: { width: 390, height: 844 } };
  const page = await openPage(t, browser, `${url}#tick=${ticks}&agent=Nina`, phone);
  await atTick(page, ticks);
  const written = await page.evaluateHandle(() => {
    const pen = document.querySelector("canvas.picture").getContext("2d");
    const words = [];
    pen.clearRect = () => words.splice(0);
    pen.fillText = (text, x) =>
      words.push([text, Math.min(x, pen.canvas.width - x) - pen.measureText(text).width / 2]);
    return words;
  });
  await press(page, "Map");
  await page.getByRole("button", { name: "Map", pressed: true }).waitFor();
  const tags = (await written.jsonValue()).filter(([text]) => /dead|safe/.test(text));
  assert.deepEqual(
    tags.filter(([, margin]) => margin < 0),
    [],
  );
  const texts = tags.map(([text]) => text).join("\n");
  const counts = texts.match(/\+\d+/g).map(Number);
  const named = Object.keys(agents).filter((name) => texts.includes(name));
  assert.ok(named.includes("Nina"));
  assert.equal(
    counts.reduce((a, b) => a + b, named.length),
    Object.keys(agents).length,
  );
});

test("an exported file needs no server", async (t) => {
  const path = join(folder, "town.html");
  writeFileSync(path, hamlet("export", TOWN, "--format", "html"));
  const page = await openPage(t, browser, `${pathToFileURL(path)}#tick=1000`, {
    ...still,
    offline: true,
  });
  await atTick(page, 1000);
  await page.getByText(`${lost} lost`, { exact: true }).waitFor();
  await press(page, "Protocol");
  await page.getByText("{Tick 1000}").first().waitFor();
  assert.deepEqual(await page.evaluate(() => performance.getEntriesByType("resource").length), 0);
});

test("a recording that was cut shows what it has, and says so", async (t) => {
  const bytes = readFileSync(join(folder, TOWN));
  writeFileSync(join(folder, "cut.hamlet"), bytes.subarray(0, bytes.length * 0.7));
  const { url } = await launch(t, "replay", "cut.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=2400`, still);
  await page.getByText("The recording is incomplete").waitFor();
  await atTick(page, JSON.parse(hamlet("replay", "cut.hamlet", "--json")).ticks);
  await page.goto(`${url}#tick=10`);
  await atTick(page, 10);
  await page.getByText("The recording is incomplete").waitFor();
});

test("a damaged recording names the ticks that cannot be read, and never rests on them", async (t) => {
  const bytes = readFileSync(join(folder, TOWN));
  bytes[Math.floor(bytes.length * 0.6)] ^= 0xff;
  writeFileSync(join(folder, "damaged.hamlet"), bytes);
  const { url } = await launch(t, "replay", "damaged.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=1`, still);
  await page.waitForLoadState("networkidle");
  const notice = await page.getByText(/cannot be read: damaged/).textContent();
  const [first, last] = notice.match(/\d+/g).map(Number);
  await page.goto("about:blank");
  await page.goto(`${url}#tick=${last}`);
  await atTick(page, first - 1);
  await page.getByText(notice).waitFor();
  await page.keyboard.press(".");
  await atTick(page, last + 1);
});
