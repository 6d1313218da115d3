// The inspector, on the minds that report more than emotions.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { hamlet, launchBrowser, openPage, start } from "../support/browser.mjs";
import { atTick, rows, still } from "./support.mjs";

const browser = await launchBrowser();
after(() => browser.close());

/** Plays a world, and opens the end of it with that agent selected. */
async function inspect(t, name, ticks, ...args) {
  const file = `${name}.hamlet`;
  hamlet("run", ...args, "--transport=inproc", `--ticks=${ticks}`, `--record=${file}`);
  const [url] = await start(t, "replay", file, "--watch", `--tick=${ticks}`).line(/http:\S+/);
  const page = await openPage(t, browser, `${url}&agent=${name}`, still);
  await atTick(page, ticks);
  const cells = async (part, row) => {
    const line = page.getByLabel(part, { exact: true }).locator("tr", { hasText: row });
    await line.waitFor();
    return (await line.locator("td").allTextContents()).map((text) =>
      Number(text.replace("−", "-")),
    );
  };
  return { page, cells, reported: rows(file).filter(({ from }) => from === name) };
}

test("a pupil's preferences are a table of plans and situations", async (t) => {
  const { cells, reported } = await inspect(t, "Ada", 200, "school");
  const notes = reported.filter(({ name }) => name?.startsWith("learned.when."));
  const lines = [...new Map(notes.map(({ name, text }) => [name, text]))].sort();
  assert.deepEqual(
    await cells("Preferences", "play"),
    lines.map(([, line]) => Number(/play (\d)/.exec(line)[1])),
  );
});

test("a mind on SIMPLEX shows its goals, prospects and relationships", async (t) => {
  const { page, cells, reported } = await inspect(
    t,
    "Anne",
    400,
    "town",
    "--set=affect.model=simplex",
  );
  const assertShown = (shown, groups, name) => {
    assert.equal(shown.length, groups.length);
    for (const [i, group] of groups.entries()) {
      const { value } = reported.findLast((row) => row.group === group && row.name === name);
      assert.ok(Math.abs(shown[i] - value) < 0.006, `${group}: ${shown[i]} for ${value}`);
    }
  };
  assertShown(await cells("Goals", "company"), ["relevance", "goal"], "company");
  assertShown(
    await cells("Towards others", "Bruno"),
    ["sympathy", "arousal_with", "dominance_with"],
    "Bruno",
  );
  await page.getByLabel("Prospects").waitFor();
});

test("a language model's prompt, answer and tokens are shown", async (t) => {
  const script = fileURLToPath(new URL("../support/model_server.py", import.meta.url));
  const server = spawn("python3", [script], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const url = String((await once(server.stdout, "data"))[0]).trim();
  const persona = `<b>You keep bees.</b> ${"Buzz! ".repeat(200)}That is all.`;
  const { page, reported } = await inspect(
    t,
    "Bruno",
    60,
    "town",
    "--set=cast.Bruno.mind=model",
    `--set=cast.Bruno.persona=${persona}`,
    `--model-url=${url}`,
  );
  const part = page.getByLabel("Language model", { exact: true });
  const shown = (label) => part.getByLabel(label, { exact: true }).textContent();
  const last = (note) => reported.findLast(({ name }) => name === note).text;
  assert.ok((await shown("System message")).includes(persona));
  assert.ok((await shown("Prompt")).startsWith(last("model.prompt.1")));
  assert.equal(await shown("Answer"), last("model.answer.1"));
  assert.match(await part.textContent(), /tokens: 100 in, 7 out/);
});
