/** @file URLs, and the errors for a connection that cannot be made. */

import { CannotConnect, InputError, Refused } from "../errors.js";

/**
 * @typedef {object} Url
 * @property {string} scheme
 * @property {string} host
 * @property {number} port
 * @property {string} authority `host:port`, with brackets round an IPv6 address.
 * @property {string} session Which of a host's sessions, on gamebots://.
 * @property {string} path Of a WebSocket.
 */

const URL_PARTS = /^(\w+):\/\/(?:\[([\w:.%]+)\]|([^\s/@:[\]]+))(?::(\d{1,5}))?(\/[!"$-~]*)?$/;
const SESSION_PATH = /^(?:(?:\/sessions)?\/([^/]+))?\/?$/;
const WRONG_PORT = /^ERR \{Code (?:wrong_port|full)\} \{Text ([^};]*)(?:; ([^}]*))?\}/;
const USUAL_PORTS = new Map(Object.entries({ gamebots: 3000, ws: 80, wss: 443 }));
const OTHER_PORTS = { HELLO_CONTROL: "control", HELLO_OBSERVER: "observer", "HTTP/": "web" };

/**
 * @param {string} text
 * @returns {Url}
 */
export function parseUrl(text) {
  const [, name = "", ipv6, host, digits, path = "/"] = URL_PARTS.exec(text.trim()) ?? [];
  const scheme = name.toLowerCase();
  const port = Number(digits ?? USUAL_PORTS.get(scheme));
  const session = scheme === "gamebots" ? SESSION_PATH.exec(path) : [];
  if (!USUAL_PORTS.has(scheme) || port < 1 || port > 65535 || !session) {
    const note = scheme.startsWith("grpc") ? "; the JavaScript client has no gRPC" : "";
    throw new InputError(
      `expected gamebots://HOST:PORT or ws://HOST:PORT/PATH, not '${text}'${note}`,
    );
  }
  return {
    scheme,
    host: ipv6 ?? host,
    port,
    authority: `${ipv6 ? `[${ipv6}]` : host}:${port}`,
    session: session[1] ?? "",
    path: path === "/" ? "/agent" : path,
  };
}

/**
 * @param {Url} url
 * @param {string} cause
 */
export function cannotConnect(url, cause, advice = "", nobodyListens = false) {
  advice ||= "check the host and the port against what the server printed at its start";
  return new CannotConnect(
    `cannot connect to ${url.authority}: ${cause}; ${advice}`,
    nobodyListens,
  );
}

/**
 * The fault, if a port's first words show which other one it is.
 * @param {Url} url
 * @param {string} greeting
 */
export function wrongPort(url, greeting) {
  if (url.scheme !== "gamebots" && greeting.startsWith("HELLO_BOT")) {
    return cannotConnect(
      url,
      "that is the text port",
      `use gamebots://${url.authority}, with /ID on a host`,
    );
  }
  if (url.scheme === "wss" && greeting.startsWith("HTTP/")) {
    return cannotConnect(url, "that port has no TLS", "use ws://, or the port of an HTTPS proxy");
  }
  const told = WRONG_PORT.exec(greeting);
  if (told) return cannotConnect(url, told[1], told[2]);
  const other = Object.entries(OTHER_PORTS).find(([start]) => greeting.startsWith(start));
  const advice = "use a URL that the server printed, or that its API gave";
  return other && cannotConnect(url, `that is the ${other[1]} port`, advice);
}

/**
 * For a server that answers the WebSocket handshake with that HTTP status.
 * @param {Url} url
 * @param {number} status
 */
export function declined(url, status) {
  if (status === 403) {
    const advice = "a proxy forbids it, or the server needs a --token";
    const cause = "it takes no agent from here (HTTP 403)";
    return new Refused(cannotConnect(url, cause, advice).message, "denied");
  }
  if (status === 404) {
    const advice = "the path ends in /agent, or on a host in /sessions/ID/agent";
    const cause = `no live session is at ${url.path} (HTTP 404)`;
    return new Refused(cannotConnect(url, cause, advice).message, "no_session");
  }
  if (status === 502) {
    const advice = "start the server, or check the port that the proxy passes to";
    return cannotConnect(url, "nothing listens behind the proxy (HTTP 502)", advice, true);
  }
  return cannotConnect(
    url,
    `it answers HTTP ${status}, and opens no WebSocket`,
    "check the path, that an HTTPS port has wss://, and that a proxy passes Upgrade on",
  );
}
