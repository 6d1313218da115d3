// What the browser tests share: the hamlet program, and pages in a real browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import playwright from "playwright-core";

export const program =
  process.env.HAMLET_PROGRAM ?? fileURLToPath(new URL("../../build/bin/hamlet", import.meta.url));

// Or `--watch` would open the desktop's.
process.env.BROWSER = "none";

/** A fresh folder, in which `hamlet` and `start` run. It is removed when the process ends. */
export const folder = mkdtempSync(join(tmpdir(), "hamlet-test-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** Runs hamlet to its end, and returns its standard output. Throws if it fails. */
export function hamlet(...args) {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Starts hamlet, and stops it at the end of the test `t`. */
export function start(t, ...args) {
  const child = spawn(program, args, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const stop = async () => {
    child.kill("SIGTERM");
    return (await closed)[0];
  };
  t.after(stop);
  return {
    pid: child.pid,
    /** Resolves to the exit status. */
    stop,
    /** Resolves to the match of the next line of standard output that matches. */
    async line(pattern) {
      for (let next = await lines.next(); !next.done; next = await lines.next()) {
        const match = pattern.exec(next.value);
        if (match) return match;
      }
      throw new Error(`hamlet ${args.join(" ")} ended without printing ${pattern}`);
    },
  };
}

function findBrowser(variable, ...names) {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((path) => names.map((name) => join(path, name)))
    .find((path) => existsSync(path));
  return process.env[variable] ?? found ?? assert.fail(`no ${names[0]}: set ${variable}`);
}

/** Starting one takes seconds, so the tests of a file share it, and close it in `after`. */
export function launchBrowser() {
  return playwright.chromium.launch({
    executablePath: findBrowser("HAMLET_CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
}

/** By WebDriver BiDi, since Playwright's usual way needs its own build of Firefox. */
export function launchFirefox() {
  return playwright._bidiFirefox.launch({
    executablePath: findBrowser("HAMLET_FIREFOX", "firefox", "firefox-esr"),
    channel: "moz-firefox",
    // BiDi ignores a page's option `reducedMotion`, and a test would catch words as they glide.
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
  });
}

/** Opens a page for the test `t`, which fails if the page's script throws. */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(90_000);
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}
