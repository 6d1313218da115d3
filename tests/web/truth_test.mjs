// What a live page says of its connection, its clock, and what a control or a deed did.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { hamlet, launchBrowser, openPage, start } from "../support/browser.mjs";
import { atTick, enter, joinBot, launch, logged, press, rows, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const TOWN = ["run", "town", "--watch", "--transport=inproc"];
/** Anne soon proposes a kiss to Bruno. */
const FOND = ["--set=cast.Anne.feelings.Bruno=2.5", "--set=proposals.kiss.chance=1"];
const buttonOf = (page, name) => page.getByRole("button", { name, exact: true });
const told = (page, text) => page.getByText(text).first().waitFor();

/** The frames of the latest segment. */
async function latestFrames({ url }, token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  return (await (await fetch(`${url}segment?tick=99999`, { headers })).json()).frames;
}

/** Pauses the world, and resolves to its tick once the page shows that. */
async function pause(page, server, token) {
  await press(page, "Pause");
  await buttonOf(page, "Paused").waitFor();
  const { tick } = (await latestFrames(server, token)).at(-1);
  await atTick(page, tick);
  return tick;
}

/** Steps a paused world from that tick, and resolves to the tick that it reaches. */
async function stepOn(page, tick, steps) {
  await page.keyboard.press("Escape");
  for (let step = 0; step < steps; step++) await page.keyboard.press(".");
  await atTick(page, tick + steps);
  return tick + steps;
}

test("the clock: a pause is told, Play takes one press, and a reload keeps to the present", async (t) => {
  const server = await launch(t, ...TOWN, "--control-token=c");
  const watcher = await openPage(t, browser, server.links.watch, still);
  await logged(watcher, "Bruno");
  await press(watcher, "Step back");
  const page = await openPage(t, browser, `${server.url}#token=c`, still);
  for (const steps of [["Step back", "Step forward"], ["Step back"]]) {
    await pause(page, server, "c");
    await told(watcher, "The session is paused");
    for (const step of steps) await press(page, step);
    await press(page, "Play");
    await page.getByRole("button", { name: "Live", pressed: true }).waitFor();
    await watcher.getByText("The session is paused").waitFor({ state: "detached" });
  }
  await press(page, "Link to this tick");
  assert.match(page.url(), /tick=/);
  await page.reload();
  await page.getByRole("button", { name: "Live", pressed: true }).waitFor();
  assert.doesNotMatch(page.url(), /tick=/);
});

test("a server that is gone is told, and the next on its port is never mixed with it", async (t) => {
  const record = (world) =>
    hamlet("run", world, "--transport=inproc", "--ticks=20", "--record=next.hamlet", "--overwrite");
  record("quest");
  const first = await launch(t, ...TOWN);
  const page = await openPage(t, browser, first.url, still);
  await logged(page, "Bruno");
  process.kill(first.pid, "SIGKILL");
  await told(page, "Trying again");
  assert.equal(await buttonOf(page, "Offline").getAttribute("aria-pressed"), "false");
  await buttonOf(page, "Play").waitFor();

  const serveAgain = async (file) => {
    const server = start(t, "replay", file, "--watch", "--port", String(first.ports.web));
    await server.line(/http/);
    return server;
  };
  const second = await serveAgain("next.hamlet");
  await told(page, "quest · seed");
  // Someone who is looking back through a run is asked first.
  await page.goto(`${first.url}#tick=5`);
  await atTick(page, 5);
  await second.stop();
  record("tower");
  await serveAgain("next.hamlet");
  await told(page, "Another run has this address now");
  await press(page, "Open it");
  await told(page, "tower · seed");
});

test("a token can be put off, mistyped, and pasted over the address", async (t) => {
  const server = await launch(t, "serve", "sandbox", "--token=a", "--control-token=c");
  const page = await openPage(t, browser, server.url, still);
  const field = page.getByLabel("Token", { exact: true });
  await field.press("Escape");
  await press(page, "Enter a token");
  await field.fill("пароль");
  await press(page, "Go on");
  await told(page, "only Latin letters");
  await page.goto(server.links.watch);
  await buttonOf(page, "Unlock controls").waitFor();
  await page.goto(`${server.url}#token=c`);
  await buttonOf(page, "Join the story").waitFor();
  assert.equal(page.url(), server.url);
});

test("the controls work with seven tabs on one run", async (t) => {
  const server = await launch(t, "serve", "sandbox", "--speed=0.1");
  const first = await openPage(t, browser, server.url, { viewport: { width: 400, height: 300 } });
  const tabs = await Promise.all(Array.from({ length: 6 }, () => first.context().newPage()));
  await Promise.all(tabs.map((tab) => tab.goto(server.url)));
  await Promise.all(tabs.map((tab) => buttonOf(tab, "Pause").waitFor()));
  await press(tabs.at(-1), "Pause");
  await buttonOf(first, "Play").waitFor();
});

test("Edit keeps what was set, also while paused, and promises only what will happen", async (t) => {
  const server = await launch(t, ...TOWN, "--set=affect.model=simplex");
  const page = await openPage(t, browser, `${server.url}#agent=Anne`, still);
  const select = async (key, name) => {
    await page.keyboard.press("Escape");
    await page.keyboard.press(key);
    await told(page, `recorded cue to ${name}`);
  };
  await press(page, "Edit");
  const tick = await pause(page, server);
  const slider = page.getByRole("slider", { name: "neuroticism" });
  await slider.fill("0.9");
  await page.getByLabel("Seconds").fill("5");
  await press(page, "Set decay");
  await select("1", "Bruno");
  assert.equal(await page.getByLabel("Seconds").inputValue(), "60");
  await select("2", "Anne");
  assert.equal(await slider.inputValue(), "0.9");
  await stepOn(page, tick, 9);
  assert.equal(await slider.inputValue(), "0.9");
  assert.equal(await page.getByLabel("Seconds").inputValue(), "5");

  const quest = await launch(t, "run", "quest", "--watch", "--transport=inproc");
  await page.goto(quest.url);
  await press(page, "Edit");
  await told(page, "does not take these changes");
  await joinBot(t, quest.ports.bot, "Bot");
  await page.goto(`${quest.url}#agent=Bot`);
  await told(page, "own program decides whether to obey");
  await page.keyboard.press("End");
  await enter(page, "Ada", "a woman");
  await told(page, "A person plays Ada");
  assert.equal(await page.getByRole("button", { name: "Inject" }).count(), 0);
});

test("a deed from across the town is not done, and its doer is told", async (t) => {
  const flags = ["--set=guests.start=anne_home", "--record=far.hamlet"];
  const server = await launch(t, ...TOWN, ...flags);
  const page = await openPage(t, browser, server.url, still);
  await enter(page, "Cyril", "a man");
  const tick = await pause(page, server);
  await page.getByLabel("Addressee").selectOption("Bruno");
  await press(page, "slap");
  await told(page, "Bruno is out of reach");
  await press(page, "insult");
  await stepOn(page, tick, 4);
  await told(page, "That did not reach Bruno");
  await logged(page, "too far from Bruno");
  await told(page, "0 conflicts");
  await server.stop();
  assert.equal((await server.summary()).outcome.hostile_acts, 0);
  const said = rows("far.hamlet").filter(({ type, from }) => type === "say" && from === "Cyril");
  assert.deepEqual(
    said.map(({ text }) => text),
    ["To:Bruno, ACTION INSULT"],
  );
});

test("Accept counts at its last moment, in a seat of the cast too, and is then withdrawn", async (t) => {
  const server = await launch(t, ...TOWN, "--cast=Bruno=remote", ...FOND);
  const page = await openPage(t, browser, server.url, still);
  await enter(page, "Bruno", "a man");
  let paused = await pause(page, server);
  while (!(await buttonOf(page, "Accept").isVisible())) paused = await stepOn(page, paused, 8);
  const asked = (await latestFrames(server)).findLast(({ speech }) =>
    speech?.some(({ kind }) => kind === "proposal"),
  );
  // Anne listens for 25 s, of which the page keeps back one.
  const lastChance = asked.tick + 24 * 4 - 1;
  await page.getByLabel("Speed").selectOption("32");
  await stepOn(page, paused, lastChance - paused);
  await buttonOf(page, "Accept").waitFor({ state: "detached" });
  await page.getByLabel("Speed").selectOption("1");
  await page.locator(".time-left", { hasText: /^1 s$/ }).waitFor();
  await press(page, "Accept");
  await press(page, "Play");
  await logged(page, "Anne kisses Bruno");
});

test("in its own view, a player has as long to answer", async (t) => {
  const flags = ["--cast=Bruno=remote", "--token=a", "--speed=2", ...FOND];
  const server = await launch(t, ...TOWN, ...flags);
  const page = await openPage(t, browser, `${server.url}#token=a`, still);
  await enter(page, "Bruno", "a man");
  await page.locator(".time-left", { hasText: /^[12]\d s$/ }).waitFor();
});
