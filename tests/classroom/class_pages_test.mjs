import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { folder, launchBrowser, launchFirefox, openPage } from "../support/browser.mjs";
import { behindProxy, trusting } from "../web/proxy.mjs";
import { editorOf, lessonFile, paste, serveClass } from "./class_page.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const STEER = lessonFile("02-steer/solution.py");
const PHONE = { viewport: { width: 390, height: 844 } };

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const resultOf = (page) => page.getByRole("region", { name: "Result" });
const viewerOf = (page) => page.frameLocator("iframe");
const saved = (page) => page.locator(".saving", { hasText: /^Saved$/ }).waitFor();
const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

for (const [name, launch] of Object.entries({ Chromium: launchBrowser, Firefox: launchFirefox })) {
  const browser = await launch();
  describe(name, () => {
    after(() => browser.close());

    test("a student goes from a link to a mark, by way of an error and a failed check", async (t) => {
      const room = await serveClass(t, ["Ann", "Ben"], "--lesson=2");
      const page = await openPage(t, browser, `${room.address}#token=${room.tokens[0]}`);
      await page.getByRole("heading", { name: "Lesson 2: Move and steer" }).waitFor();
      assert.ok(
        !(await page.evaluate(() => location.href + JSON.stringify(localStorage))).includes(
          room.tokens[0],
        ),
      );

      await press(page, "Run");
      await resultOf(page)
        .getByRole("button", { name: /^Show / })
        .first()
        .click();
      const first = await resultOf(page).getByRole("link").getAttribute("href");
      const { result } = await room.api(room.tokens[0], `runs/${first.split("=")[1]}`);
      await viewerOf(page).getByText(`tick ${result.checks[1].tick}`, { exact: true }).waitFor();

      const printing = `gap = 450\n        if turn.tick == 8: print("${MARKUP}")`;
      await paste(page, STEER.replace("gap = 450", `${printing}\n        gap //= 12 - turn.tick`));
      await page.keyboard.press("Control+Enter");
      await press(page, "Line 11");
      assert.match(
        await page.locator(".cm-line:has(.cm-lintRange-error)").textContent(),
        /gap \/\/=/,
      );
      await resultOf(page).getByText(MARKUP, { exact: true }).waitFor();
      await resultOf(page).getByTitle("Go to tick 8").click();
      await viewerOf(page).getByText("tick 8", { exact: true }).waitFor();
      assert.match(await viewerOf(page).getByLabel("Markers").textContent(), /\d+ prints/);

      await paste(page, STEER);
      await press(page, "Hand in");
      await resultOf(page).getByText("10 of 10 points").waitFor();

      await page.evaluate((hash) => (location.hash = hash), first);
      await page.getByRole("button", { name: "Copy into my draft" }).waitFor();
      assert.match(await editorOf(page).textContent(), /Your part/);
      await press(page, "Sign out");
      await page.getByLabel("The token on your slip").fill(room.tokens[1]);
      assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["hamlet.language"]);
      await page.keyboard.press("Enter");
      await page.getByText("Ben", { exact: true }).waitFor();
      await page.evaluate((hash) => (location.hash = hash), first);
      await page.getByText("There is no such run of yours").waitFor();
    });

    test("a draft survives a second tab, a reload, a crash and another machine", async (t) => {
      const room = await serveClass(t, ["Ann"], "--lesson=2");
      const path = `activities/${room.idOf("steer")}`;
      const draft = async () => (await room.api(room.tokens[0], path)).languages[0].draft;
      const page = await openPage(t, browser, `${room.address}#token=${room.tokens[0]}`);
      await editorOf(page).waitFor();
      const second = await page.context().newPage();
      await second.goto(await page.evaluate(() => location.href));
      await paste(second, "one");
      await editorOf(page).getByText("one", { exact: true }).waitFor();
      await saved(second);
      await second.close();

      process.kill(room.pid, "SIGKILL");
      await paste(page, "two");
      await page.getByText("Kept only in this browser").waitFor();
      const address = await page.evaluate(() => location.href);
      await page.goto("about:blank");
      await room.again(t);
      await page.goto(address);
      await editorOf(page).getByText("two").waitFor();
      await saved(page);
      assert.equal((await draft()).code, "two");

      await room.api(room.tokens[0], `${path}/draft`, {
        ...(await draft()),
        language: "py",
        code: "three",
      });
      await paste(page, "four");
      await page.getByRole("dialog").getByText("three").waitFor();
      await press(page, "Keep the one here");
      await saved(page);
      assert.equal((await draft()).code, "four");
    });

    test("a teacher adds a student, sees who is stuck, and closes a lesson, on a phone", async (t) => {
      const room = await serveClass(t, [MARKUP]);
      const page = await openPage(t, browser, room.teacher, PHONE);
      const go = async (link, heading) => {
        await page.getByRole("link", { name: link, exact: true }).first().click();
        await page.getByText(heading).first().waitFor();
        assert.ok((await overflowOf(page)) <= 0, link);
      };
      await page.getByRole("rowheader", { name: MARKUP }).waitFor();
      const code = `raise ValueError("${MARKUP}")`;
      await room.api(room.tokens[0], `activities/${room.idOf("steer")}/runs`, {
        kind: "run",
        language: "py",
        code,
      });
      await page
        .getByRole("region", { name: "Who is stuck" })
        .getByText(`ValueError: ${MARKUP}`)
        .waitFor();
      assert.ok((await overflowOf(page)) <= 0);
      await go(MARKUP, "Line 1");
      assert.equal(await editorOf(page).textContent(), code);

      await go("Students", "Add students");
      await page.getByLabel("Names").fill("Name;ID\nZoë;7");
      await press(page, "Add");
      await page.getByText("Added 1 student.").waitFor();
      await go("Print all sign-in slips", room.tokens[0]);
      assert.equal(await page.locator(".slips li").count(), 2);

      await go("Lessons", "With no dates");
      await page.getByLabel("2. Move and steer closes").fill("2020-01-01T08:00");
      await page.getByLabel("Folder or world").click();
      await page.getByText("Closed", { exact: true }).waitFor();
      assert.equal(await page.locator("img").count(), 0);
    });

    test("a student plays on the ladder and in a shared world, by keyboard", async (t) => {
      const room = await serveClass(t, ["Ann"], "--ladder=mines", "--shared=sandbox");
      const page = await openPage(t, browser, `${room.address}#token=${room.tokens[0]}`);
      const tabTo = async (label) => {
        for (let presses = 0; presses < 80; presses++) {
          if (await page.evaluate((text) => document.activeElement.textContent === text, label)) {
            return page.keyboard.press("Enter");
          }
          await page.keyboard.press("Escape");
          await page.keyboard.press("Tab");
        }
        assert.fail(`Tab does not reach ${label}`);
      };
      await editorOf(page).waitFor();
      await tabTo("Send in");
      await viewerOf(page).getByRole("button", { name: /^Ann/ }).waitFor();
      await page.getByRole("link", { name: "Course" }).press("Enter");
      await page.getByText("All play together").waitFor();
      await tabTo("Ladder: mines");
      await page.getByRole("heading", { name: "The rules" }).waitFor();
      await tabTo("Challenge");
      await resultOf(page)
        .getByText(/^Lost, 0 to \d+/)
        .waitFor();
      await tabTo("Enter the ladder");
      await page
        .getByRole("row", { name: /Ann.* 0–\d+–[1-9]/ })
        .getByRole("button")
        .press("Enter");
      await page.getByRole("dialog").getByRole("link").first().press("Enter");
      await resultOf(page)
        .getByText(/Ann, as /)
        .waitFor();
      await viewerOf(page).getByText("Ann", { exact: true }).first().waitFor();
    });
  });
}

test("a hand-in waits for a broken lesson, and both pages follow it", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const lesson = join(folder, "steer");
  cpSync(new URL("../../lessons/02-steer", import.meta.url), lesson, { recursive: true });
  const room = await serveClass(t, ["Ann"], "--lesson=./steer");
  const page = await openPage(t, browser, `${room.address}#token=${room.tokens[0]}`);
  await paste(page, STEER);
  writeFileSync(join(lesson, "lesson.toml"), "title =");
  await press(page, "Hand in");
  await resultOf(page).getByText("It is kept, and the server will try again.").waitFor();
  const teacher = await openPage(t, browser, room.teacher);
  await teacher.getByText(/run 1 could not be played: .*lesson.toml:1/).waitFor();
  await teacher.getByText("has a run that could not be marked yet").waitFor();
  writeFileSync(join(lesson, "lesson.toml"), lessonFile("02-steer/lesson.toml"));
  await resultOf(page).getByText("10 of 10 points").waitFor();
  await teacher.getByRole("link", { name: /handed in 10 of 10/ }).waitFor();
});

test("errors in each language are shown at their line", async (t) => {
  const browser = await launchBrowser();
  const room = await serveClass(t, ["Ann"], "--lesson=2");
  const page = await openPage(t, browser, `${room.address}#token=${room.tokens[0]}`, PHONE);
  t.after(() => browser.close());
  const script =
    'import { botMain } from "hamlet-client";\n\nbotMain({ think(turn) {\nturn.fly();\n} });';
  for (const [language, code, line, words] of [
    ["py", "import hamlet\ndef f(:\n", 2, /SyntaxError/],
    ["js", script, 4, /turn.fly is not a function/],
    ["js", "\n\nlet = = 1;", 3, /SyntaxError/],
    ["cpp", "int main() {\n  return nothing;\n}", 2, /nothing.* was not declared/],
    ["asl", "!go.\n\n\n\n+!go <- say(;\n", 5, /expected/],
  ]) {
    await page.getByLabel("Language").selectOption(language);
    await paste(page, code);
    await press(page, "Run");
    const error = page.locator(".errors li", { hasText: `Line ${line}` });
    assert.match(await error.textContent(), words);
    assert.ok((await overflowOf(page)) <= 0);
  }
});

test("a run and a shared world show behind a proxy, under a sub-path", async (t) => {
  const browser = await launchBrowser();
  const room = await serveClass(t, ["Ann"], "--lesson=2", "--shared=town");
  const proxy = await behindProxy(t, new URL(room.address).port);
  const page = await openPage(t, browser, `${proxy.url}#token=${room.tokens[0]}`, trusting);
  t.after(() => browser.close());
  await press(page, "Run");
  await viewerOf(page)
    .getByRole("button", { name: /^Guide/ })
    .waitFor();
  await page.getByRole("link", { name: "Course" }).click();
  await page.getByRole("link", { name: "Shared world: town" }).click();
  await viewerOf(page)
    .getByRole("button", { name: /^Bruno/ })
    .waitFor();
});
