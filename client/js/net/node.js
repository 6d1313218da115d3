/** @file Node's platform: TCP, WebSocket by the package ws, and the environment's variables. */

import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { HamletError, InputError } from "../errors.js";
import { cannotConnect, declined, wrongPort } from "./url.js";

/** @import { Listener, Platform, Stream } from "./connection.js" */
/** @import { Url } from "./url.js" */

const TIME_TO_PROBE_MS = 1000;
/** The kernel answers its probes, so a program that a debugger has stopped is not taken for dead. */
const KEEP_ALIVE_MS = 5000;

/**
 * Throws InputError.
 * @param {string} path
 * @returns {Uint8Array}
 */
export function readFile(path) {
  try {
    return readFileSync(path);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new InputError(`cannot read ${path}: ${message.replace(/^\w+: |, \w+( '.*)?$/gs, "")}`);
  }
}

/**
 * @param {Url} url
 * @param {NodeJS.ErrnoException} error
 */
function unreachable(url, error) {
  if (error.code === "ECONNREFUSED") {
    const advice =
      "start a server with 'hamlet serve sandbox', or check the port and the server's --listen";
    return cannotConnect(url, "nothing listens there", advice, true);
  }
  const isUnknown = error.syscall === "getaddrinfo";
  return cannotConnect(url, isUnknown ? "no such host is known" : error.message || `${error.code}`);
}

/**
 * Node 18 would try only a name's first address, and that of localhost may be ::1.
 * @param {Url} url
 */
function addressOf({ host, port }) {
  return { host, port, autoSelectFamily: true };
}

/**
 * What the port answers to an HTTP request within a second.
 * @param {Url} url
 * @returns {Promise<string>}
 */
function probe(url) {
  return new Promise((resolve, reject) => {
    const socket = connect(addressOf(url));
    const finish = (answer = "") => {
      socket.destroy();
      resolve(answer);
    };
    socket.setEncoding("utf8").setTimeout(TIME_TO_PROBE_MS, finish).on("data", finish);
    socket.on("end", finish).on("error", (error) => reject(unreachable(url, error)));
    socket.write("GET / HTTP/1.0\r\n\r\n");
  });
}

/**
 * Why a WebSocket did not open. The library cannot tell which other port it has met.
 * @param {Url} url
 * @param {NodeJS.ErrnoException} error
 */
async function diagnose(url, error) {
  const advice = "give the server's certificate with --ca, and use a host name that it lists";
  const tlsFailed = cannotConnect(url, "the TLS handshake failed", advice);
  if (/CERT|SIGNATURE/.test(error.code ?? "")) return tlsFailed;
  const greeting = await probe(url);
  if (url.scheme === "wss") return wrongPort(url, greeting) ?? tlsFailed;
  const fault = greeting.startsWith("HTTP/") ? undefined : wrongPort(url, greeting);
  return fault ?? cannotConnect(url, "it opens no WebSocket");
}

/**
 * @param {Url} url
 * @param {Listener} listener
 * @returns {Stream}
 */
function openTcp(url, listener) {
  const socket = connect(addressOf(url));
  let opened = false;
  socket.setEncoding("utf8").on("data", listener.data);
  socket.on("connect", () => {
    opened = true;
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
  });
  socket.on("error", (error) => listener.end(opened ? undefined : unreachable(url, error)));
  socket.on("close", () => listener.end());
  socket.write("\r\n"); // The right port ignores it, and a wrong one answers.
  return { write: (lines) => socket.write(lines), close: () => socket.destroy() };
}

/**
 * @param {Url} url
 * @param {string} caFile
 * @param {Listener} listener
 * @returns {Promise<Stream>}
 */
async function openWebSocket(url, caFile, listener) {
  const { WebSocket } = await import("ws").catch(() => {
    throw new HamletError(
      "WebSocket is not ready; run 'npm install ws', or connect to a gamebots:// URL",
    );
  });
  const ca = url.scheme === "wss" && caFile ? Buffer.from(readFile(caFile)) : undefined;
  if (ca?.includes("CERTIFICATE-----") === false) {
    throw new InputError(`${caFile} holds no certificate`);
  }
  const options = { ca, perMessageDeflate: false, autoSelectFamily: true };
  const socket = new WebSocket(`${url.scheme}://${url.authority}${url.path}`, options);
  let state = "opening";
  socket.on("upgrade", (response) => response.socket.setKeepAlive(true, KEEP_ALIVE_MS));
  socket.on("open", () => (state = "open"));
  socket.on("message", (data) => listener.data(String(data)));
  socket.on("unexpected-response", (_, { statusCode = 0 }) =>
    listener.end(declined(url, statusCode)),
  );
  socket.on("error", (error) => {
    if (state === "opening") diagnose(url, error).then(listener.end, listener.end);
  });
  socket.on("close", () => state === "open" && listener.end());
  return {
    write: (lines) => socket.send(lines),
    close() {
      state = "closed";
      socket.terminate();
    },
  };
}

/** @type {Platform} */
export const platform = {
  variable: (name) => process.env[name],
  open: async (url, caFile, listener) =>
    url.scheme === "gamebots" ? openTcp(url, listener) : openWebSocket(url, caFile, listener),
};
