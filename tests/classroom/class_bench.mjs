#!/usr/bin/env node
// How long Run takes, alone and in a rush, and what 200 students cost.
// docs/guides/classroom.md has results.
import { readFileSync } from "node:fs";
import { launchBrowser } from "../support/browser.mjs";
import { editorOf, lessonFile, paste, serveClass } from "./class_page.mjs";

const STUDENTS = 200;
const RUSH = 30;
const LESSONS = ["02-steer", "04-paths", "08-plans"];

const cleanUps = [];
const names = Array.from({ length: STUDENTS }, (_, i) => `Student ${i}`);
const room = await serveClass({ after: (work) => cleanUps.push(work) }, names);
const keys = [];
for (const token of room.tokens) keys.push((await room.api("", "sign-in", { token })).key);

/** The resident memory of a process and all below it, with shared pages counted in each. */
function megabytesOf(pid) {
  const own = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8")
    .split(" ")
    .filter(Boolean);
  return children.reduce((sum, child) => sum + megabytesOf(child), own / 1024);
}

/** Until the result and the replay's first stretch have come. */
async function secondsOfRun(key, lesson) {
  const began = performance.now();
  const bot = { kind: "run", language: "py", code: lessonFile(`${lesson}/solution.py`) };
  const { id } = await room.api(key, `activities/${room.idOf(lesson)}/runs`, bot);
  const { score } = await room.api(key, `runs/${id}?wait=1`);
  if (score !== 10) throw new Error(`${lesson} scored ${score}`);
  for (const part of ["session", "segment?tick=1"])
    await room.api(key, `../replays/run/${id}/0/${part}`);
  return (performance.now() - began) / 1000;
}

const spread = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(2)} s, slowest ${sorted.at(-1).toFixed(2)} s`;
};

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(`${room.address}#token=${room.tokens[0]}`);
await page.getByText("Not started").first().waitFor();
for (const lesson of LESSONS) {
  await page.goto(`${room.address}#activity=${room.idOf(lesson)}`);
  await page.getByRole("heading", { name: `Lesson ${parseInt(lesson)}:` }).waitFor();
  await page.getByLabel("Language").selectOption("Python");
  await editorOf(page).waitFor();
  await paste(page, lessonFile(`${lesson}/solution.py`));
  const times = [];
  for (let i = 0; i < 7; i++) {
    times.push(
      await page.evaluate(async () => {
        const until = async (found) => {
          while (!found()) await new Promise((resolve) => setTimeout(resolve, 5));
          return (performance.now() - began) / 1000;
        };
        const old = document.querySelector("iframe");
        const began = performance.now();
        document.querySelector(".code button").click();
        const mark = await until(() => document.querySelector("iframe") !== old);
        const frame = document.querySelector("iframe");
        const replay = await until(() => frame.contentDocument?.querySelector(".cast button"));
        frame.contentDocument.querySelector("button.play").click();
        return [mark, replay];
      }),
    );
  }
  console.log(`${lesson}, from the click to the mark: ${spread(times.map(([mark]) => mark))}`);
  console.log(`${lesson}, to the playing replay: ${spread(times.map(([, replay]) => replay))}`);
}
await browser.close();

for (const lesson of LESSONS) {
  const times = await Promise.all(keys.slice(0, RUSH).map((key) => secondsOfRun(key, lesson)));
  console.log(`${lesson}, ${RUSH} at once: ${spread(times)}`);
}

const path = `activities/${room.idOf(LESSONS[0])}`;
for (const key of keys) {
  await room.api(key, path);
  await room.api(key, `${path}/draft`, {
    language: "py",
    code: lessonFile("04-paths/solution.py"),
  });
}
console.log(`${STUDENTS} signed in, each with a draft: ${megabytesOf(room.pid).toFixed(0)} MB`);
for (const work of cleanUps) await work();
