// How the viewer looks: crowds, phones, the shapes of things, and the log.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { folder, hamlet, launchBrowser, launchFirefox, openPage } from "../support/browser.mjs";
import { atTick, joinBot, launch, logged, press, rows, shownTick, still } from "./support.mjs";

const LAPTOP = { ...still, viewport: { width: 1280, height: 720 } };
const UPRIGHT = { width: 390, height: 664 };
const ON_ITS_SIDE = { width: 844, height: 390 };
const FINGER = 44;

const record = (world, ...args) =>
  JSON.parse(
    hamlet("run", world, "--transport=inproc", `--record=${world}.hamlet`, "--json", ...args),
  );
const children = Object.keys(record("school", "--ticks=240").agents).sort();

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
const overlapping = (boxes) =>
  boxes.flatMap((a, i) =>
    boxes
      .slice(0, i)
      .filter((b) => overlap(a, b))
      .map((b) => `${a.text} | ${b.text}`),
  );
const within = (outer) => (box) =>
  box.left >= outer.left &&
  box.top >= outer.top &&
  box.right <= outer.right &&
  box.bottom <= outer.bottom;

/** Of the visible elements that match. */
const boxesOf = (page, selector) =>
  page.$$eval(selector, (all) =>
    all
      .map((one) => ({
        ...one.getBoundingClientRect().toJSON(),
        text: one.ariaLabel ?? one.textContent,
      }))
      .filter(({ width }) => width > 0),
  );

/** From now on, notes where the stage writes. Returns what reads that off the latest picture. */
async function watchStage(page) {
  await page.evaluate(() => {
    const pen = document.querySelector("canvas.picture").getContext("2d");
    const before = (name, note) => {
      const draw = pen[name].bind(pen);
      pen[name] = (...args) => (note(...args), draw(...args));
    };
    const onPage = (x, y, width, height) => {
      const { left, top } = pen.canvas.getBoundingClientRect();
      const [a, b] = [
        { x, y },
        { x: x + width, y: y + height },
      ].map((corner) => pen.getTransform().transformPoint(corner));
      const box = new DOMRect(left + a.x, top + a.y, b.x - a.x, b.y - a.y);
      return { ...box.toJSON(), text: "" };
    };
    before("clearRect", () => (window.picture = { words: [], plates: [] }));
    // Bodies have round corners too, and are drawn with a scaled pen.
    before(
      "roundRect",
      (...box) => pen.getTransform().isIdentity && window.picture.plates.push(onPage(...box)),
    );
    before("fillText", (text, x, y) => {
      const { width } = pen.measureText(text);
      const word = { ...onPage(x - width / 2, y - 4, width, 8), text };
      window.picture.words.push(word);
      const plate = window.picture.plates.at(-1);
      if (
        plate &&
        word.top > plate.top &&
        word.bottom < plate.bottom &&
        word.left > plate.left &&
        word.right < plate.right
      )
        plate.text = `${plate.text} ${text}`.trim();
    });
  });
  return async () => {
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    return page.evaluate(() => window.picture);
  };
}

async function step(page) {
  const tick = await shownTick(page);
  await page.keyboard.press(".");
  await atTick(page, tick + 1);
}

async function crowdStaysReadable(t, browser, view) {
  const { url } = await launch(t, "replay", "school.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=200&view=${view}`, LAPTOP);
  await atTick(page, 200);
  const picture = await watchStage(page);
  const [canvas] = await boxesOf(page, "canvas.picture");
  const boards = await boxesOf(page, ".group, .legend");
  const bubbles = [];
  for (let i = 0; i < 10; i++) {
    await step(page);
    const { words, plates } = await picture();
    const names = plates.filter(({ text }) => children.includes(text));
    assert.deepEqual(names.map(({ text }) => text).sort(), children);
    assert.ok([...words, ...plates].every(within(canvas)));
    assert.deepEqual(overlapping([...names, ...boards]), []);
    bubbles.push(plates.filter((plate) => !names.includes(plate)));
    assert.deepEqual(overlapping([...bubbles.at(-1), ...boards]), []);
    assert.ok(bubbles.at(-1).length >= 1 && bubbles.at(-1).length <= 3);
  }
  // An answer is added to its proposal's bubble.
  const said = bubbles.map((all) => all.map(({ text }) => text.replace(/ (…|[✓✗].*)$/, "")));
  for (const text of new Set(said.flat())) {
    assert.match(
      said.map((all) => Number(all.includes(text))).join(""),
      /^0*1+0*$/,
      `${text} flickers`,
    );
    if (/goes off|looks for/.test(text))
      assert.match(text, /^Ada /, "filler is the selected one's alone");
  }

  // Most of these feelings are equal.
  const ends = await boxesOf(page, "[aria-label=Feelings] [aria-label=text] text");
  const tops = ends.map(({ top }) => top).sort((a, b) => a - b);
  assert.ok(tops.length > 3 && tops.slice(1).every((top, i) => top - tops[i] > 9), String(tops));

  for (const key of "+++") await page.keyboard.press(key);
  await step(page);
  const { words, plates } = await picture();
  assert.ok(plates.length > 2 && plates.length < children.length);
  assert.ok([...words, ...plates].every(within(canvas)));
}

/** The map has room, nothing covers anything else, and a finger can hit each control. */
async function assertFitsPhone(page, { width, height }) {
  const [canvas] = await boxesOf(page, "canvas.picture");
  assert.ok(
    canvas.width >= 390 && canvas.height >= 260,
    `the map is ${canvas.width} by ${canvas.height}`,
  );
  const parts = await boxesOf(page, ".bar, .story, .inspector, .timeline, .group, .notices > *");
  assert.deepEqual(overlapping(parts), []);
  assert.ok(parts.every(within({ left: 0, top: 0, right: width + 0.5, bottom: height + 0.5 })));
  const controls = await boxesOf(page, ".viewer :is(button, select, input)");
  assert.deepEqual(
    controls.filter((box) => Math.min(box.width, box.height) < FINGER - 0.5),
    [],
  );
  const fixed = await boxesOf(page, ".timeline :is(button, select, input), .bar > .row button");
  assert.ok(fixed.every(within({ left: 0, top: 0, right: width, bottom: height + 0.5 })));
  assert.ok((await boxesOf(page, ".lanes input"))[0].width >= 280);
}

const browsers = { Chromium: await launchBrowser(), Firefox: await launchFirefox() };
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

for (const [name, browser] of Object.entries(browsers)) {
  describe(name, () => {
    test("a crowd stays readable", (t) => crowdStaysReadable(t, browser, "2d"));

    test("on a phone one can watch, scrub and play", async (t) => {
      // Playwright has no touch screen for Firefox.
      const hasTouch = name === "Chromium";
      // However late the page is, it shows the opening, and Anne is within hearing.
      const flags = ["--watch", "--transport=inproc", "--set=senses.hearing=global"];
      const { url } = await launch(t, "run", "town", ...flags);
      const options = { ...still, viewport: UPRIGHT, hasTouch };
      const page = await openPage(t, browser, `${url}#tick=1`, options);
      const tapAt = (x, y) => (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
      const tap = (label) =>
        page.getByRole("button", { name: label, exact: true })[hasTouch ? "tap" : "click"]();
      await page.locator(".banner", { hasText: "The film is over" }).waitFor();
      await assertFitsPhone(page, UPRIGHT);

      await tap("Join the story");
      await page.getByLabel("Your name").fill("Pat");
      await tap("Enter");
      await logged(page, /Pat (enters|appears)/);
      await tap("Anne");
      await page.getByRole("button", { name: "Anne", exact: true, pressed: true }).waitFor();
      await tap("compliment");
      await logged(page, "Pat compliments Anne");
      await tap("Pause");
      await page.getByRole("button", { name: "Play", exact: true }).waitFor();

      for (const viewport of [UPRIGHT, ON_ITS_SIDE]) {
        await page.setViewportSize(viewport);
        for (const panel of ["Inspector panel", "Story panel"]) {
          await tap(panel);
          await page.getByRole("button", { name: panel, pressed: true }).waitFor();
          await assertFitsPhone(page, viewport);
        }
      }
      const [slider] = await boxesOf(page, ".lanes input");
      await tapAt(slider.left + 4, slider.bottom - 4);
      await page.locator(".tick", { hasText: /^tick [01]$/ }).waitFor();
    });
  });
}

const browser = browsers.Chromium;

test("a crowd stays readable in 3D", (t) => crowdStaysReadable(t, browser, "3d"));

test("fingers drag the slider, pinch the map, and select someone", async (t) => {
  const { url } = await launch(t, "replay", "school.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=20`, {
    ...still,
    viewport: UPRIGHT,
    hasTouch: true,
  });
  await atTick(page, 20);
  const picture = await watchStage(page);
  const screen = await page.context().newCDPSession(page);
  /** Each finger goes from its first spot to its second. */
  const swipe = async (...fingers) => {
    for (const part of [0, 0.25, 0.5, 0.75, 1]) {
      const touchPoints = fingers.map(([x, y, toX, toY], id) => ({
        id,
        x: x + (toX - x) * part,
        y: y + (toY - y) * part,
      }));
      await screen.send("Input.dispatchTouchEvent", {
        type: part ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const [{ left, width, top }] = await boxesOf(page, ".lanes input");
  await swipe([left + 48, top + 22, left + width / 2, top + 22]);
  await page.locator(".tick", { hasText: /^tick 1[12]\d$/ }).waitFor();

  const names = async () => (await picture()).plates.filter(({ text }) => children.includes(text));
  const before = await names();
  await swipe([175, 180, 135, 180], [215, 180, 255, 180]);
  assert.ok((await names()).length < before.length);
  assert.equal(await page.evaluate(() => visualViewport.scale), 1);

  // A finger wobbles as it taps.
  const {
    x,
    y,
    width: wide,
    text,
  } = (await names()).find((tag) => tag.text !== "Ada" && tag.top > 140);
  await swipe([x + wide / 2 - 4, y - 18, x + wide / 2 + 4, y - 18]);
  await page.waitForFunction((name) => document.querySelector(".cast select").value === name, text);
});

test("on a phone, a legend leaves room for the map, and a branch for both logs", async (t) => {
  record("fire");
  const { url } = await launch(t, "replay", "fire.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=25`, { ...still, viewport: UPRIGHT });
  await page.getByText("attends to").waitFor();
  const [canvas, legend] = await boxesOf(page, "canvas.picture, .legend");
  assert.ok(legend.height < canvas.height / 4);

  await press(page, "What if…");
  await page.getByLabel("Only chance differs").check();
  await press(page, "Play the branch");
  await page.locator(".comparison").waitFor();
  for (const viewport of [UPRIGHT, ON_ITS_SIDE]) {
    await page.setViewportSize(viewport);
    const logs = await boxesOf(page, ".log");
    assert.deepEqual(
      logs.map(({ height }) => height > 3 * FINGER),
      [true, true],
    );
  }
});

test("the log follows a jump and finds what it writes, and the inspector tells who did what", async (t) => {
  record("town", "--seed=2", "--loss=0.1");
  const own = rows("town.hamlet", "--table", "appraisals").find(
    ({ event }) => event === "action_kiss",
  );
  const { url } = await launch(t, "replay", "town.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=${own.tick}&agent=${own.agent}`, LAPTOP);
  await page.getByText(`action kiss · done by ${own.agent} to ${own.cause}`).first().waitFor();

  const goTo = async (tick) => {
    await page.getByRole("slider", { name: "Tick" }).fill(String(tick));
    await atTick(page, tick);
  };
  const isInView = async (line) => {
    const [[log], { y, height }] = [await boxesOf(page, ".log"), await line.boundingBox()];
    return y > log.top - 1 && y + height < log.bottom + 1;
  };
  await goTo(900);
  for (const tick of [1500, 700]) {
    await page.locator(".log").evaluate(
      (log) =>
        new Promise((done) => {
          log.addEventListener("scroll", done, { once: true });
          log.scrollTop = 0;
        }),
    );
    await goTo(tick);
    assert.ok(await isInView(page.locator(".log li").last()));
  }

  for (const words of [
    "Bruno to Anne",
    "Lost on the way to",
    "Bruno is to meet Clementine at the meeting place",
  ]) {
    await page.getByRole("searchbox").fill(words);
    await logged(page, words);
    const lines = await page.locator(".log li:not(.more)").allTextContents();
    assert.deepEqual(
      lines.filter((line) => !line.includes(words)),
      [],
    );
  }
  await page.getByRole("searchbox").fill("Bruno to");
  await goTo(100);
  assert.ok(await isInView(page.locator(".log li:not(.ahead)").last()));
});

test("no two lines of a plot share a colour, even if someone has left", async (t) => {
  const { url, ports } = await launch(t, "serve", "sandbox");
  const leaver = await joinBot(t, ports.bot, "Zoe");
  const bot = await joinBot(t, ports.bot, "Ann");
  await joinBot(t, ports.bot, "Ben");
  await joinBot(t, ports.bot, "Cy", "{@colour #cc79a7}");
  const page = await openPage(t, browser, `${url}#agent=Ann`, LAPTOP);
  leaver.send("DISCONNECT");
  await logged(page, "Zoe leaves");
  bot.send(
    ...["Ben", "Cy", "Nobody", "Zoe"].map(
      (name, i) => `LEVEL {Group feeling} {Name ${name}} {Value ${i + 1}}`,
    ),
  );
  const lines = page.getByLabel("Feelings").locator("[aria-label=line]");
  await lines.nth(3).waitFor({ state: "attached" });
  const colours = await lines.evaluateAll((all) => all.map((line) => line.getAttribute("stroke")));
  assert.equal(new Set(colours).size, 4);
  assert.equal(colours[3], "#0072b2", "Zoe keeps the first seat's colour");
});

test("the page draws each shape, and an item with no look is told by its name", async (t) => {
  const world = join(folder, "things");
  mkdirSync(world);
  // The loader's refusal lists the shapes that it knows.
  writeFileSync(join(world, "world.toml"), 'size = 4\nlooks.items.x.shape = "?"');
  let shapes;
  assert.throws(
    () => hamlet("check", world),
    ({ stderr }) =>
      Boolean(
        (shapes = /ball.*table/
          .exec(stderr)[0]
          .match(/\w+/g)
          .filter((word) => word !== "or")),
      ),
  );
  const kinds = [...shapes.map((_, i) => `thing${i}`), "red_berries", "widget"];
  writeFileSync(
    join(world, "world.toml"),
    [
      "size = 12",
      ...shapes.map((shape, i) => `looks.items.thing${i}.shape = "${shape}"`),
      ...kinds.map(
        (kind, i) => `[[items]]\nkind = "${kind}"\nat = [${2 * (i % 6)}, ${2 * Math.floor(i / 6)}]`,
      ),
    ].join("\n"),
  );
  const { url } = await launch(t, "serve", world);
  const page = await openPage(t, browser, url, LAPTOP);
  await page.locator(".tick", { hasText: /^tick [1-9]/ }).waitFor();
  const picture = await watchStage(page);
  await press(page, "Map");
  // A shape that the page did not know would be a sack, with an initial and a label.
  assert.deepEqual(
    (await picture()).words.map(({ text }) => text),
    ["W", "widget"],
  );
});

test("a world chooses which of its figures show", async (t) => {
  const { ticks, outcome } = record("quest");
  const { url } = await launch(t, "replay", "quest.hamlet", "--watch");
  const page = await openPage(t, browser, `${url}#tick=${ticks}`, LAPTOP);
  await page.locator(".outcome", { hasText: "puzzle solved" }).waitFor();
  assert.equal(await page.locator(".legend").textContent(), "");
  assert.match(outcome.plot, /^p\w{12}$/);
  assert.ok(!(await page.locator(".viewer").textContent()).includes(outcome.plot));
});
