// usage: node viewers_bench.mjs
// What viewers cost a served world's tick: the CPU time of its thread, and the gaps between batches.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { joinBot, launch } from "./support.mjs";

const SPEED = 25;
const TICKS = 800;

function milliseconds(pid) {
  return Number(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

async function measure(label, viewers, reads) {
  const cleanUps = [];
  const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
  const town = ["run", "town", "--transport", "inproc", "--ticks", "100000", "--no-record"];
  const { ports, pid } = await launch(t, ...town, "--speed", String(SPEED));
  for (let i = 0; i < viewers; i++) {
    const socket = connect(ports.web, "127.0.0.1").on("error", () => {});
    socket.write("GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n");
    if (reads) socket.resume();
    t.after(() => socket.destroy());
  }
  const bot = await joinBot(t, ports.bot, "Timer");
  const [before, times] = [milliseconds(pid), []];
  while (times.length <= TICKS) {
    await bot.hear(/^END/);
    times.push(performance.now());
  }
  const cpu = ((milliseconds(pid) - before) / TICKS).toFixed(3);
  const mean = ((times.at(-1) - times[0]) / TICKS).toFixed(2);
  console.log(`${label}: a tick every ${mean} ms, with ${cpu} ms of CPU on its thread`);
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}

await measure("no viewers", 0);
await measure("60 that read", 60, true);
await measure("60 that do not", 60, false);
