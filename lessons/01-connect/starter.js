import { connect } from "node:net";
import { createInterface } from "node:readline";

const url = new URL(process.env.HAMLET_URL ?? "gamebots://127.0.0.1:3000");
const server = connect({ host: url.hostname, port: Number(url.port || 3000), noDelay: true });

function send(line) {
  server.write(line + "\r\n");
}

const { HAMLET_NAME: name = "Ada", HAMLET_TOKEN: token = "" } = process.env;
send("INIT {Name " + name + "} {Protocol 1} {Token " + token + "}");
for await (const line of createInterface({ input: server })) {
  const kind = line.split(" ")[0];
  const values = {}; // such as values.Tick
  for (const [, key, value] of line.matchAll(/\{(\S+) ([^}]*)\}/g)) values[key] = value;
  // Your part: greet in the first tick, and answer the lines of the kind VMS.
  if (kind === "END") send("DONE");
  if (kind === "ERR") console.log(line);
  if (kind === "FIN") break;
}
server.end();
