import { connect } from "node:net";
import { createInterface } from "node:readline";
import { hamlet, start } from "../support/browser.mjs";

/** Milliseconds after which a bot gives up, so that a test fails rather than hangs. */
const PATIENCE = 120_000;

/** Options for a page whose camera does not glide. */
export const still = { reducedMotion: "reduce" };

/** Starts a command that prints its ports. `summary` resolves once the run is over. */
export async function launch(t, ...args) {
  const process = start(t, ...args, "--port", "0", "--json");
  const { ports, links } = JSON.parse((await process.line(/.*"ports".*/))[0]);
  const summary = async () => JSON.parse((await process.line(/.*"hash".*/))[0]);
  return { ...process, ports, links, url: `http://127.0.0.1:${ports.web}/`, summary };
}

export function rows(file, ...args) {
  return hamlet("export", file, ...args)
    .trim()
    .split("\n")
    .map(JSON.parse);
}

/** A student's bot, on a plain socket. It runs free, and is returned once it has a body. */
export async function joinBot(t, port, name, more = "") {
  const socket = connect(port, "127.0.0.1");
  t.after(() => socket.destroy());
  setTimeout(() => socket.end(), PATIENCE).unref();
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const bot = {
    send: (...sent) => socket.write(sent.map((line) => `${line}\r\n`).join("")),
    /** The next line that matches. */
    async hear(pattern) {
      for (let next = await lines.next(); !next.done; next = await lines.next()) {
        if (pattern.test(next.value)) return next.value;
      }
      throw new Error(`${name} never heard ${pattern}`);
    },
  };
  bot.send(`INIT {Name ${name}} {Protocol 1} {FreeRunning True} ${more}`);
  await bot.hear(/^END/);
  return bot;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const atTick = (page, tick) =>
  page.locator(".tick", { hasText: new RegExp(`^tick ${tick}$`) }).waitFor();
export const shownTick = async (page) =>
  Number((await page.locator(".tick").textContent()).slice(5));

export const logged = (page, text) => page.locator(".log li", { hasText: text }).first().waitFor();

export async function enter(page, name, look) {
  await press(page, "Join the story");
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel(look, { exact: true }).check();
  await press(page, "Enter");
  await logged(page, new RegExp(`${name} (enters|appears|is )`));
}

/** Waits for the stage to hold that many pixels of the colour, or (if 0) none. */
export function painted(page, [red, green, blue], least) {
  const check = ([colour, wanted]) => {
    const canvas = document.querySelector("canvas.picture");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += colour.every((v, c) => data[i + c] === v);
    return wanted === 0 ? count === 0 : count >= wanted;
  };
  return page.waitForFunction(check, [[red, green, blue], least], { polling: 200 });
}
