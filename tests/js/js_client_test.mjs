// The JavaScript client in a real page, as plain modules from another origin than the server's.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { after, test } from "node:test";
import { runBot } from "hamlet-client";
import { launchBrowser, openPage, start } from "../support/browser.mjs";

const root = new URL("../../", import.meta.url);
const manual = await readFile(new URL("docs/guides/javascript.md", root), "utf8");
const LOCKSTEP = ["--speed=max", "--deadline=none"];

const browser = await launchBrowser();
after(() => browser.close());

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close());
  return server.address().port;
}

/** Opens a page that lies beside node_modules/hamlet-client. */
async function openSite(t, html = "<!doctype html>") {
  const site = createServer(async ({ url }, response) => {
    const file = /^\/node_modules\/hamlet-client\/([\w/]+\.js)$/.exec(url)?.[1];
    response.setHeader("Content-Type", file ? "text/javascript" : "text/html");
    response.end(file ? await readFile(new URL(`client/js/${file}`, root)) : html);
  });
  return openPage(t, browser, `http://127.0.0.1:${await listen(t, site)}/`);
}

async function serve(t, ...flags) {
  const server = start(t, "serve", "sandbox", "--port=0", "--json", "--no-record", ...flags);
  const document = async () => JSON.parse((await server.line(/^\{.*/))[0]);
  const { ports } = await document();
  return { ports, url: `ws://127.0.0.1:${ports.web}/agent`, summary: document };
}

/** Runs in Node and, as text, in the page. */
function wander(turn) {
  if (!turn.moving) turn.goTo(turn.random.pick(turn.world.places));
  if (turn.random.chance(0.2)) turn.say(`Zoë {${turn.place}} 😀`);
}

/** Resolves to the farewell's reason, or to the error's name and message. */
function playInPage(page, think, options) {
  return page.evaluate(`import("/node_modules/hamlet-client/hamlet.js")
    .then(({ runBot }) => runBot({ think: ${think} }, ${JSON.stringify(options)}))
    .catch(String)`);
}

test("a bot makes the same history in a page as in Node on TCP", async (t) => {
  const flags = [...LOCKSTEP, "--ticks=100", "--seed=5", "--token=sesame"];
  const [first, second] = [await serve(t, ...flags), await serve(t, ...flags)];
  const options = { name: "Ada", token: "sesame" };
  const page = await openSite(t);
  assert.equal(await playInPage(page, wander, { ...options, url: first.url }), "time is up");
  await runBot({ think: wander }, { ...options, url: `gamebots://127.0.0.1:${second.ports.bot}` });
  const [ours, theirs] = [await first.summary(), await second.summary()];
  assert.deepEqual([ours.ticks, ours.hash], [100, theirs.hash]);
});

test("a page's bot keeps its seat through a cut", async (t) => {
  const server = await serve(t, ...LOCKSTEP, "--ticks=12", "--token=sesame");
  const sockets = [];
  const relay = createTcpServer((near) => {
    const far = connect(server.ports.web, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  const url = `ws://127.0.0.1:${await listen(t, relay)}/agent`;
  const page = await openSite(t);
  await page.exposeFunction("cut", () => sockets.forEach((socket) => socket.destroy()));
  const think = async (turn) => {
    (globalThis.kinds ??= []).push(...turn.events.map((event) => event.kind));
    if (turn.tick === 3) await globalThis.cut();
  };
  assert.equal(await playInPage(page, think, { url, token: "sesame" }), "time is up");
  assert.equal(sockets.length, 4);
  assert.deepEqual(await page.evaluate("kinds"), ["join"]);
});

test("a page is told why it cannot play", async (t) => {
  const [open, guarded] = [await serve(t), await serve(t, "--token=sesame")];
  const page = await openSite(t);
  assert.match(await playInPage(page, wander, {}), /^InputError: a page needs the url/);
  assert.match(await playInPage(page, wander, { url: open.url }), /another origin needs .*token/);
  assert.match(await playInPage(page, wander, { url: guarded.url }), /^Refused: .*its token/);
});

test("the manual's page plays", async (t) => {
  const server = await serve(t, ...LOCKSTEP, "--ticks=60", "--token=sesame");
  const [, html] = /```html\n(.*?)```/s.exec(manual);
  const page = await openSite(t, html.replace("127.0.0.1:3004", `127.0.0.1:${server.ports.web}`));
  await page.getByText("Ada is in the kitchen").waitFor();
  assert.equal((await server.summary()).ticks, 60);
});
