// Watching, scrubbing and playing, in each browser that the viewer is for.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { launchBrowser, launchFirefox, openPage } from "../support/browser.mjs";
import { atTick, enter, joinBot, launch, logged, press } from "./support.mjs";

const SMALL = { viewport: { width: 1120, height: 600 } };

for (const [name, launchIt] of Object.entries({
  Chromium: launchBrowser,
  Firefox: launchFirefox,
})) {
  const browser = await launchIt();
  describe(name, () => {
    after(() => browser.close());

    test("a watched run shows its outcome, and can then be scrubbed and opened again", async (t) => {
      const server = await launch(t, "run", "town", "--watch", "--ticks=300", "--speed=50");
      const page = await openPage(t, browser, server.url, SMALL);
      await page.getByRole("heading", { name: "The end" }).waitFor();
      const { outcome } = await server.summary();
      assert.match(await page.locator(".outcome").textContent(), RegExp(`kisses${outcome.kisses}`));

      await page.getByRole("slider", { name: "Tick" }).fill("241");
      await atTick(page, 241);
      await press(page, "Protocol");
      await page.locator(".protocol h3", { hasText: "Tick 238" }).waitFor();
      assert.equal(await page.locator(".protocol li", { hasText: "BEG" }).count(), 4);

      await page.reload();
      await press(page, "Pause");
      await page.keyboard.press("End");
      await page.getByRole("heading", { name: "The end" }).waitFor();
      assert.equal(await server.stop(), 0);
    });

    test("a person joins, talks, walks, and is still there after a reload", async (t) => {
      const server = await launch(t, "serve", "sandbox", "--speed=3");
      const witness = await joinBot(t, server.ports.bot, "Witness");
      const page = await openPage(t, browser, server.url, SMALL);
      await enter(page, "Ada", "a woman");
      await page.reload();
      await page.getByLabel("Say", { exact: true }).fill("Hello");
      await press(page, "Send");
      await witness.hear(/^VMS.*Ada.*Hello/);
      await logged(page, "Hello");
      await page.keyboard.press("Escape");
      await page.keyboard.press("ArrowRight");
      await witness.hear(/^PLR.*{Name Ada}.*{Velocity [1-9]/);
    });
  });
}
