// What a change of the map costs a page: the CPU time of its main thread, for each tick shown.
// usage: node tests/web/changes_bench.mjs
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser } from "../support/browser.mjs";

const TICKS = 8;

/** Rooms of 16 by 16 cells. Each tick turns over so many cells, spread across the map. */
function exportWorld(side, changes) {
  const name = `${side}-${changes}`;
  const write = (file, text) => writeFileSync(join(folder, name, file), text);
  const row = (y) =>
    Array.from({ length: side }, (_, x) => (x % 16 && y % 16 ? "." : "#")).join("");
  mkdirSync(join(folder, name));
  write("map.txt", Array.from({ length: side }, (_, y) => row(y)).join("\n"));
  write("world.toml", 'map = "map.txt"\nrules.turn.script = "turn.lua"\n');
  write(
    "turn.lua",
    `return { step = function(world)
      for _ = 1, ${changes} do
        local x, y = math.random(0, ${side - 1}), math.random(0, ${side - 1})
        world:set_cell(x, y, 0, world:cell(x, y) == "#" and "." or "#")
      end
    end }`,
  );
  hamlet("run", name, `--ticks=${TICKS + 5}`, "--speed=max", `--record=${name}.hamlet`);
  write("page.html", hamlet("export", `${name}.hamlet`, "--format", "html"));
  return pathToFileURL(join(folder, name, "page.html")).href;
}

async function measure(browser, url, view) {
  const context = await browser.newContext({ reducedMotion: "reduce" });
  const page = await context.newPage();
  // The page draws only when it is told to, so that idle frames do not count.
  await page.addInitScript(() => {
    // A flat canvas is then painted on this thread, where it is counted, and not by a GPU process.
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return getContext.call(this, kind, kind === "2d" ? { willReadFrequently: true } : options);
    };
    let [next, now] = [() => {}, 0];
    window.requestAnimationFrame = (callback) => (next = callback);
    window.showTicks = (count) => {
      for (let i = 0; i <= count; i++) {
        if (i > 0)
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key: ".", bubbles: true }));
        next((now += 1000));
        document.querySelector("canvas.picture")?.getContext("2d").getImageData(0, 0, 1, 1);
      }
      return document.querySelector(".tick")?.textContent;
    };
  });
  const tools = await context.newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const milliseconds = async () =>
    1000 *
    (await tools.send("Performance.getMetrics")).metrics.find((m) => m.name === "ThreadTime").value;
  await page.goto(`${url}#tick=1&camera=map&view=${view}`);
  await page.waitForFunction(() => window.showTicks(0) === "tick 1", null, {
    polling: 100,
    timeout: 0,
  });
  await page.evaluate(() => window.showTicks(2));
  const before = await milliseconds();
  const reached = await page.evaluate((count) => window.showTicks(count), TICKS);
  const spent = (await milliseconds()) - before;
  await context.close();
  if (reached !== `tick ${TICKS + 3}`) throw new Error(`the page stopped at ${reached}`);
  return `${(spent / TICKS).toFixed(1)} ms in ${view}`;
}

const browser = await launchBrowser();
for (const side of [64, 512]) {
  for (const changes of [0, 1, 20]) {
    const url = exportWorld(side, changes);
    const times = [await measure(browser, url, "2d"), await measure(browser, url, "3d")];
    console.log(`${side} by ${side}, ${changes} changes a tick: ${times.join(", ")}`);
  }
}
await browser.close();
