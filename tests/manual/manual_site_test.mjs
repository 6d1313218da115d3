// The manual's site: from files, from `hamlet manual`, and from a class server behind a proxy.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { basename } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { serveClass } from "../classroom/class_page.mjs";
import { launchBrowser, openPage, program, start } from "../support/browser.mjs";
import { behindProxy, trusting } from "../web/proxy.mjs";

const DOCS = new URL("../../docs/", import.meta.url);
const SITE = new URL("../share/hamlet/site/", pathToFileURL(program));
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const browser = await launchBrowser();
after(() => browser.close());

const heading = (page, name) => page.locator("main").getByRole("heading", { name, exact: true });

async function serveManual(t) {
  const [, address] = await start(t, "manual").line(/^Read the manual at (\S+)/);
  return address;
}

async function isInView(locator) {
  await locator.waitFor();
  return locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= document.querySelector("header").offsetHeight && top < innerHeight;
  });
}

/** Runs in the page. Follows every link from the index on, and describes each page that it finds. */
async function crawl() {
  const pages = {};
  const waiting = new Set([""]);
  for (const name of waiting) {
    const shown = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    location.hash = `${name}:`;
    await shown;
    const all = (selector) => [...document.querySelectorAll(`main ${selector}`)];
    const loads = all("img").map((image) => image.decode().catch(() => image.src));
    pages[name] = {
      title: all("h1")[0].textContent,
      anchors: all("[data-anchor]").map(({ dataset }) => dataset.anchor),
      links: all("a[href^='#']:not(.anchor)").map(({ hash }) => hash.slice(1).split(":")),
      images: loads.length,
      brokenImages: (await Promise.all(loads)).filter(Boolean),
      overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    };
    for (const [target] of pages[name].links) waiting.add(target);
  }
  return pages;
}

test("from files, on a phone: no page, link or picture is missing, broken or too wide", async (t) => {
  const page = await openPage(t, browser, "about:blank", { ...PHONE, offline: true });
  await page.goto(`${SITE}index.html`);
  const pages = await page.evaluate(crawl);
  for (const [name, { title, links, brokenImages, overflow }] of Object.entries(pages)) {
    assert.notEqual(title, "Page not found", name);
    const broken = links.filter(([to, anchor]) => anchor && !pages[to].anchors.includes(anchor));
    assert.deepEqual([name, broken, brokenImages, overflow], [name, [], [], 0]);
  }
  // A link that the site cannot follow would be shown as plain words, so they are counted.
  for (const section of ["guides", "reference", "studies", "internals"]) {
    for (const file of readdirSync(new URL(section, DOCS))) {
      const text = readFileSync(new URL(`${section}/${file}`, DOCS), "utf8");
      const prose = text.replace(/^ *```[^]*?^ *```|`[^`]*`/gm, "");
      const images = prose.match(/!\[/g)?.length ?? 0;
      const links = prose.match(/\]\((?!https?:|\.\.\/\.\.\/lessons\/)/g)?.length ?? 0;
      const shown = pages[basename(file, ".md")];
      assert.equal(shown.images, images, file);
      assert.ok(shown.links.length >= links - images, file);
    }
  }
  await page.getByRole("button", { name: "Contents" }).tap();
  await page.getByRole("navigation").getByRole("link", { name: "Grading" }).tap();
  assert.ok(await isInView(heading(page, "Grading")));
  assert.ok(await page.getByRole("navigation").isHidden());
});

test("a search leads to the section, and Back returns from it", async (t) => {
  const page = await openPage(t, browser, await serveManual(t));
  const results = page.getByRole("list", { name: "Results" }).getByRole("link");
  for (const [words, wanted] of [
    ["gymnasium", "#learning"],
    ["docker", "#containers"],
    ["prometheus", "#monitoring"],
    ["slurm cluster", "#batches:on-a-slurm-cluster"],
    ["name_taken", "#protocol:errors"],
    ["gradescpe", "#grading:gradescope"],
  ]) {
    await page.getByRole("searchbox").fill(words);
    const found = await results.evaluateAll((links) => links.map(({ hash }) => hash));
    assert.ok(found.slice(0, 3).includes(wanted), `${words}: ${found}`);
  }
  await page.keyboard.press("Enter");
  assert.ok(await isInView(heading(page, "Gradescope")));
  await page.goBack();
  assert.match(await page.locator("mark").first().textContent(), /^gradescope$/i);

  await page.getByRole("searchbox").fill("<zzqx> %");
  await page.reload();
  await page.getByText("Nothing in the manual matches “<zzqx> %”.").waitFor();
  await page.goto(`${page.url().split("#")[0]}#protocol:errors`);
  await page.locator("main").getByRole("link", { name: "limits", exact: true }).last().click();
  await page.waitForURL(/#limits$/);
  await page.goBack();
  assert.ok(await isInView(page.getByRole("cell", { name: "out_of_order" })));
});

test("only the site's own files are served", async (t) => {
  const { port } = new URL(await serveManual(t));
  const statusOf = (path) =>
    new Promise((done) =>
      get({ host: "127.0.0.1", port, path }, (r) => done(r.resume().statusCode)),
    );
  assert.equal(await statusOf("/manual.css"), 200);
  for (const path of ["/../js/hamlet.js", "/%2e%2e/js/hamlet.js", "/docs", "/nothing.html"]) {
    assert.equal(await statusOf(path), 404, path);
  }
  // A teacher may have hidden the lessons.
  assert.ok(!readFileSync(new URL("manual.js", SITE), "utf8").includes("## Task"));
});

test("a class under a sub-path offers it, and a lesson's link opens it beside the editor", async (t) => {
  const room = await serveClass(t, ["Ann"], "--lesson=1");
  const { url } = await behindProxy(t, new URL(room.address).port);
  const page = await openPage(t, browser, `${url}#token=${room.tokens[0]}`, trusting);
  const manual = page.frameLocator("iframe[title=Manual]");
  await page.getByRole("tab", { name: "Reference" }).click();
  assert.ok(await isInView(heading(manual, "The turn")));
  await page.getByRole("tab", { name: "Lesson" }).click();
  await page.getByRole("link", { name: "docs/reference/protocol.md" }).click();
  assert.ok(await isInView(heading(manual, "The protocol")));

  const stranger = await openPage(t, browser, `${url}manual#teaching`, trusting);
  await stranger
    .getByRole("img")
    .first()
    .evaluate((image) => image.decode());
  assert.equal(stranger.url(), `${url}manual/#teaching`);
});
