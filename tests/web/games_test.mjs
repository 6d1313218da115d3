// A teacher's own game in a real browser: a map that changes, doors, teams, prints and images.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, openPage } from "../support/browser.mjs";
import { atTick, enter, joinBot, launch, logged, press, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

function writeWorld(name, files) {
  mkdirSync(join(folder, name));
  for (const [file, contents] of Object.entries(files))
    writeFileSync(join(folder, name, file), contents);
}

/** The address of the recording as a file that needs no server. */
function exported(recording) {
  const file = join(folder, `${recording}.html`);
  writeFileSync(file, hamlet("export", recording, "--format", "html"));
  return pathToFileURL(file).href;
}

/** Which of red, green and blue are strong in each. Light, shade and fog leave that alone. */
const HUES = { magenta: [1, 0, 1], cyan: [0, 1, 1], lime: [0, 1, 0], blue: [0, 0, 1] };

/** Waits until the stage shows just these of the hues, in whichever view it is. */
async function showsHues(page, ...wanted) {
  const find = async ([bytes, hues]) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]),
    );
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return Object.keys(hues).filter((name) => {
      let count = 0;
      for (let i = 0; i < data.length; i += 4) {
        const top = Math.max(data[i], data[i + 1], data[i + 2]);
        const fits = (strong, c) => (strong ? data[i + c] > 0.85 * top : data[i + c] < 0.32 * top);
        count += top > 75 && hues[name].every(fits);
      }
      return count > 100;
    });
  };
  let found;
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    found = await page.evaluate(find, [(await stagePicture(page)).toString("base64"), HUES]);
    if (found.join() === wanted.join()) break;
  }
  assert.deepEqual(found, wanted);
}

const stagePicture = (page) =>
  page.locator("canvas.picture").screenshot({ style: ".stage > div { display: none }" });

async function scrubTo(page, tick) {
  await page.getByRole("slider", { name: "Tick" }).fill(String(tick));
  await atTick(page, tick);
}

// The floor under a wall shows once it is dug: magenta in the west room, and cyan in the east.
writeWorld("rooms", {
  "map.txt": `${"#".repeat(13)}\n#.....#.....#\n#.##..#..##.#\n#.....#.....#\n#.....#.....#\n${"#".repeat(13)}\n`,
  "world.toml": `
    map = "map.txt"
    guests = { start = "start", team = "red" }
    places.start.at = [4, 4]
    places.w = { from = [2, 2], to = [3, 3] }
    places.e = { from = [9, 2], to = [10, 3] }
    doors.gate = { at = [6, 3], key = "ruby" }
    teams = { red = {}, owls = { colour = "#806020" } }
    rules.dig.script = "dig.lua"
    [looks]
    places = { w.colour = "#ff00ff", e.colour = "#00ffff" }
    doors.gate.colour = "#00ff00"`,
  "dig.lua": `return { step = function(world)
    local function lay(x, y, kind)
      world:set_cell(x, y, 0, kind)
      world:set_cell(x + 1, y, 0, kind)
    end
    if world.tick == 1 then lay(2, 3, "#"); lay(9, 3, "#") end
    if world.tick == 10 then
      lay(2, 2, "."); lay(2, 3, ".")
      world:agents()[1]:add_score(7, "digging")
      print("dug <b>four</b>", 4)
    end
    if world.tick == 240 then lay(9, 2, "."); lay(9, 3, ".") end
    if world.tick == 250 then lay(2, 2, "#"); lay(2, 3, "#") end
    if world.tick == 260 then error("<i>cave-in</i>") end
  end }`,
});

test("a game's map, score, prints and error follow the playhead", async (t) => {
  const server = await launch(
    t,
    "serve",
    "rooms",
    "--record=rooms.hamlet",
    "--speed=100",
    "--wait-for=1",
  );
  await joinBot(t, server.ports.bot, "Ada");
  await server.summary();
  const url = `${exported("rooms.hamlet")}#camera=map`;
  const page = await openPage(t, browser, `${url}&tick=5`, still);

  for (const view of ["2d", "3d"]) {
    await t.test(`forwards and backwards in ${view}, and as an agent knows it`, async () => {
      await page.goto(`${url}&tick=5&view=${view}`);
      await showsHues(page, "lime");
      await scrubTo(page, 10);
      await showsHues(page, "magenta", "lime");
      await scrubTo(page, 255);
      await showsHues(page, "cyan", "lime");
      await scrubTo(page, 9);
      await showsHues(page, "lime");
      // Ada never saw the east room change, so for her its southern floor is still bare.
      await page.keyboard.press("v");
      await showsHues(page, "cyan", "lime");
      await scrubTo(page, 245);
      await showsHues(page, "magenta", "cyan", "lime");
    });

    await t.test(`what is patched in ${view} is what would be drawn afresh`, async (t) => {
      await page.goto(`${url}&tick=249&view=${view}`);
      await showsHues(page, "magenta", "cyan", "lime");
      await scrubTo(page, 250);
      await showsHues(page, "cyan", "lime");
      const fresh = await openPage(t, browser, `${url}&tick=250&view=${view}`, still);
      await showsHues(fresh, "cyan", "lime");
      assert.ok((await stagePicture(page)).equals(await stagePicture(fresh)));
    });
  }

  await t.test("the scoreboard", async () => {
    const teams = page.getByRole("list", { name: "Teams" }).getByRole("listitem");
    await scrubTo(page, 10);
    assert.deepEqual(await teams.allTextContents(), ["redAda7", "owls0"]);
    await scrubTo(page, 9);
    assert.deepEqual(await teams.allTextContents(), ["redAda0", "owls0"]);
    assert.equal(await page.locator(".legend").textContent(), "");
  });

  await t.test("prints and the error are text", async () => {
    await scrubTo(page, 260);
    await logged(page, "dug <b>four</b>");
    await page.locator(".error summary", { hasText: "dig.lua:14: <i>cave-in</i>" }).waitFor();
    await page.locator(".error pre", { hasText: "stack traceback" }).waitFor();
    await press(page, "Prints");
    assert.equal(await page.locator(".log li.print").count(), 0);
  });
});

test("live, a late watcher sees the map as it is, and a player as it knows it", async (t) => {
  const tokens = ["--token=play", "--control-token=control"];
  const server = await launch(t, "serve", "rooms", "--speed=0.5", "--wait-for=1", ...tokens);
  const player = await openPage(t, browser, `${server.url}#token=play`, still);
  await enter(player, "Ada", "a woman");
  await player.getByLabel("Points of red").getByText("7").waitFor();
  const watcher = await openPage(t, browser, `${server.url}#token=control&camera=map`, still);
  await press(watcher, "Pause");
  await showsHues(watcher, "magenta", "lime");
  await press(watcher, "Own sight");
  await showsHues(watcher, "magenta", "cyan", "lime");
  // The player has only the map at the start for the east room: half of that floor is bare.
  await press(player, "Map");
  await showsHues(player, "magenta", "cyan", "lime");
});

test("a world's images travel in its recording, and an SVG is only a picture", async (t) => {
  const requests = [];
  const bait = createServer((request, response) =>
    response.end(String(requests.push(request.url))),
  );
  await new Promise((resolve) => bait.listen(0, "127.0.0.1", resolve));
  t.after(() => bait.close());
  const address = `http://127.0.0.1:${bait.address().port}/`;

  const painter = await openPage(t, browser, "about:blank");
  const square = async (colour, type) => {
    const paint = ([fillStyle, type]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
      Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(0, 0, 16, 16);
      return canvas.toDataURL(type).split(",")[1];
    };
    return Buffer.from(await painter.evaluate(paint, [colour, type]), "base64");
  };
  writeWorld("art", {
    "world.toml": `
      size = 8
      places.depot = { from = [1, 1], to = [2, 2] }
      items = [{ kind = "gold", at = [6, 1] }]
      rules.art.script = "art.lua"
      [looks]
      places.depot.image = "Depot.png"
      items.gold.image = "gold.svg"
      fields.mud.image = "mud.jpg"
      bodies.robot.image = "robot.webp"
      marks.exit.image = "broken.svg"`,
    "art.lua": `return { start = function(world) world:set_field("mud", 1, 6, 0, 5) end }`,
    "Depot.png": await square("#ff00ff", "image/png"),
    "mud.jpg": await square("#00ff00", "image/jpeg"),
    "robot.webp": await square("#0000ff", "image/webp"),
    "broken.svg": '<svg xmlns="http://www.w3.org/2000/svg"><g>',
    "gold.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">
      <script>fetch("${address}")</script><image href="${address}"/>
      <rect width="1" height="1" fill="#00ffff"/></svg>`,
  });
  const server = await launch(
    t,
    "serve",
    "art",
    "--record=art.hamlet",
    "--ticks=3",
    "--speed=100",
    "--wait-for=1",
  );
  await joinBot(t, server.ports.bot, "Ada");
  await server.summary();
  rmSync(join(folder, "art"), { recursive: true });

  const page = await openPage(t, browser, `${exported("art.hamlet")}#camera=map&tick=2`, still);
  await page.getByRole("alert").getByText("cannot show broken.svg").waitFor();
  await showsHues(page, ...Object.keys(HUES));
  await press(page, "3D");
  await showsHues(page, ...Object.keys(HUES));
  assert.deepEqual(requests, []);
});
