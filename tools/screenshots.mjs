#!/usr/bin/env node
// usage: tools/screenshots.mjs [NAME...]
// Takes the manual's pictures of the viewer and the class again, as docs/images/NAME.webp.
// It needs a built hamlet, Chromium, and img2webp from Debian's package webp.
import { execFileSync, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { lessonFile, serveClass } from "../tests/classroom/class_page.mjs";
import { folder, hamlet, launchBrowser, openPage, program } from "../tests/support/browser.mjs";
import { atTick, launch, press, rows, still } from "../tests/web/support.mjs";

const IMAGES = fileURLToPath(new URL("../docs/images/", import.meta.url));
const SCREEN = { viewport: { width: 1280, height: 720 } };
const TOWN_SEED = "4";
/** The branch forks this many ticks before the slap. */
const FORK_LEAD = 60;
const FRAME_MS = 125;

process.env.PATH = `${dirname(program)}:${process.env.PATH}`;
const browser = await launchBrowser();
const cleanUps = [];
/** The tests' helpers stop what they have started by calling `after`. */
const scope = { after: (cleanUp) => cleanUps.push(cleanUp) };
let files = 0;

async function capture(page) {
  const path = join(folder, `${++files}.png`);
  await page.screenshot({ path });
  return path;
}

function record(...args) {
  const file = `${++files}.hamlet`;
  hamlet("run", ...args, "--record", file);
  return file;
}

async function replay(file, tick, more = "", options = still) {
  const { url } = await launch(scope, "replay", file, "--watch");
  const page = await openPage(scope, browser, `${url}#tick=${tick}${more}`, {
    ...SCREEN,
    ...options,
  });
  await atTick(page, tick);
  return page;
}

/** The run of the replay guide, and the first slap that Anne gives. */
function town() {
  const file = record("town", "--seed", TOWN_SEED, "--transport", "inproc");
  const isHers = ({ type, from, text }) => type === "action" && from === "Anne" && text === "SLAP";
  return { file, slap: rows(file).find(isHers) };
}

/** Each gives the page to take, or the files of an animation's frames. */
const PICTURES = {
  async town() {
    const { file, slap } = town();
    const page = await replay(file, slap.tick, `&agent=${slap.from}&camera=follow`, {});
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 5000);
    await page.clock.runFor(3000);
    // A camera that stands still keeps the file small.
    await press(page, "Ghost");
    await page.getByRole("slider", { name: "Tick" }).fill(String(slap.tick - 42));
    await page.evaluate(() => document.activeElement.blur());
    await page.keyboard.press("Space");
    const frames = [];
    while (frames.length < 100) {
      await page.clock.runFor(FRAME_MS);
      frames.push(await capture(page));
    }
    return frames;
  },

  viewer() {
    const { file, slap } = town();
    return replay(file, slap.tick + 1, `&agent=${slap.from}&camera=follow`);
  },

  /** It needs the PyTorch that ./dev test --full installs. */
  "learning-replay"() {
    const python = join(homedir(), ".cache/hamlet/training/bin/python");
    const sdk = fileURLToPath(new URL("../client/python", import.meta.url));
    execFileSync(python, [join(sdk, "examples/train.py")], {
      cwd: folder,
      env: { ...process.env, PYTHONPATH: sdk },
    });
    const file = "fetch/seed1002-1.hamlet";
    const { tick } = rows(file).find(({ type }) => type === "pick_up");
    return replay(file, tick - 1, "&agent=Learner");
  },

  async why() {
    const page = await PICTURES.viewer();
    const line = page.locator(".log li", { hasText: "Anne slaps" });
    await line.getByRole("button", { name: "Why?" }).click();
    await page.getByText("The trail ends here").waitFor();
    await page.mouse.move(0, 0);
    return page;
  },

  async branches() {
    const { file, slap } = town();
    const page = await replay(file, slap.tick - FORK_LEAD, `&agent=${slap.from}&camera=follow`);
    await press(page, "What if…");
    await page.getByLabel("Someone is absent").check();
    await page.getByLabel("The change").selectOption({ label: "Clementine is absent" });
    await press(page, "Play the branch");
    await page.getByRole("region", { name: "The branch", exact: true }).waitFor();
    await page.getByRole("slider", { name: "Tick" }).fill(String(slap.tick + 1));
    await atTick(page, slap.tick + 1);
    await page.evaluate(() => document.activeElement.blur());
    await page.mouse.move(0, 0);
    return page;
  },

  attention: () => replay(record("fire", "--seed", "3"), 25, "&agent=Caio&camera=map"),

  async "first-bot"() {
    hamlet("new", "ada", "--lang", "python");
    const file = record("sandbox", "--cast", "Ada=hamlet bot ada/bot.py", "--ticks", "200");
    const [, { tick }] = rows(file).filter(({ type }) => type === "say");
    const page = await replay(file, tick + 2, "&agent=Ada&camera=map");
    await page.getByText("Protocol", { exact: true }).click();
    await page.getByText("SLF").first().waitFor();
    return page;
  },

  "lesson-replay"() {
    hamlet("new", "steer", "--lesson", "2", "--lang", "python");
    const { stdout } = spawnSync("./steer/run", { cwd: folder, encoding: "utf8" });
    const [, file, tick] = /hamlet replay (\S+) --watch --tick (\d+)/.exec(stdout);
    return replay(file, tick);
  },

  async "class-student"() {
    const room = await serveClass(scope, ["Ada"], "--lesson=2");
    const address = `${room.address}#token=${room.tokens[0]}`;
    const page = await openPage(scope, browser, address, { ...SCREEN, ...still });
    await press(page, "Run");
    await page
      .getByRole("button", { name: /^Show / })
      .first()
      .click();
    await atTick(page.frameLocator("iframe"), 80);
    return page;
  },

  async "class-teacher"() {
    const names = Array.from({ length: 9 }, (_, i) => `Student ${i + 1}`);
    const room = await serveClass(scope, names, "--lesson=2");
    const send = (token, lesson, kind, code) =>
      room.api(token, `activities/${room.idOf(lesson)}/runs`, { kind, language: "py", code });
    const [solution, starter] = ["solution", "starter"].map((name) =>
      lessonFile(`02-steer/${name}.py`),
    );
    const attempts = [solution, starter, solution, starter.replace("turn.move", "turn.mvoe")];
    for (const [i, token] of room.tokens.entries()) {
      await send(token, "connect", "hand-in", lessonFile("01-connect/solution.py"));
      const code = attempts[i % attempts.length];
      await send(token, "steer", code === solution ? "hand-in" : "run", code);
    }
    const page = await openPage(scope, browser, room.teacher, SCREEN);
    await page.getByText("mvoe").waitFor();
    await page
      .getByText(/^(playing|waiting)/)
      .first()
      .waitFor({ state: "detached" });
    return page;
  },
};

async function take(name) {
  const shown = await PICTURES[name]();
  // The viewer's labels take a moment to settle.
  await shown.waitForTimeout?.(1000);
  const frames = Array.isArray(shown) ? shown : [await capture(shown)];
  const quality = frames.length > 1 ? "55" : "80";
  const options = ["-min_size", "-lossy", "-q", quality, "-d", String(FRAME_MS)];
  execFileSync("img2webp", [...options, ...frames, "-o", join(IMAGES, `${name}.webp`)]);
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
    if (!Object.hasOwn(PICTURES, name))
      throw new Error(`the pictures are ${Object.keys(PICTURES)}`);
    try {
      await take(name);
    } finally {
      for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    }
  }
} finally {
  await browser.close();
}
