// What the report on one very long run costs: its command, and its page in a browser.
// usage: node tests/lab/long_report_bench.mjs [WORLD] [TICKS]
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, hamlet, launchBrowser, program } from "../support/browser.mjs";

const [world = "town", ticks = "240000"] = process.argv.slice(2);
hamlet("run", world, `--ticks=${ticks}`, "--transport=inproc", "--record=long.hamlet", "--json");

// Node cannot tell a child's peak memory.
const MEASURE = `import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
print(f"report: {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB")
sys.exit(status != 0)`;
execFileSync("python3", ["-c", MEASURE, program, "report", "long.hamlet", "--out=long.html"], {
  cwd: folder,
  stdio: "inherit",
});

const file = join(folder, "long.html");
const browser = await launchBrowser();
const page = await browser.newPage();
await page.goto(pathToFileURL(file).href);
const painted = await page.evaluate(
  () =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
);
await browser.close();
console.log(
  `page: ${(statSync(file).size / 2 ** 20).toFixed(1)} MB, painted after ${(painted / 1000).toFixed(2)} s`,
);
