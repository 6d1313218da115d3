/** @file One agent's connection to a server. It reconnects after a drop. */

import { CannotConnect, ConnectionLost, Refused, printable } from "./errors.js";
import { Connection, GREETING_TIMEOUT_MS } from "./net/connection.js";
import { LEAVE_LINE, joinLine, replyLines } from "./net/encoder.js";
import { platform as page } from "./net/page.js";
import { parseUrl } from "./net/url.js";
import { toAttributes } from "./values.js";

/** @import { Batch, Join, Reply, ServerError, Welcome } from "./messages.js" */

/**
 * In Node, the first four default to HAMLET_URL, HAMLET_NAME, HAMLET_TOKEN and HAMLET_CA.
 * @typedef {object} ClientOptions
 * @property {string} [url]
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [caFile] The certificates to trust for wss://, in Node.
 * @property {import("./values.js").Attributes} [shown] What others can tell by looking.
 * @property {boolean} [appliesLoss] The agent drops lost speech itself, as BotDriver does.
 * @property {boolean} [reconnects] True unless it is set.
 * @property {(error: ServerError) => void} [onError] Gets what the server objects to. Without it,
 *   that is printed.
 */

export const DEFAULT_URL = "gamebots://127.0.0.1:3000";
export const IS_NODE = typeof globalThis.process?.versions?.node === "string";

const OPTIONS = "url name token caFile shown appliesLoss reconnects onError".split(" ");
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;
/** Seats end with the server's process, so a port that stays shut for so long is given up on. */
const LONGEST_REFUSAL_MS = 3000;
const TIME_TO_LEAVE_MS = 1000;

/**
 * @param {Connection} connection
 * @param {Join} join
 */
async function enter(connection, join) {
  try {
    connection.send(joinLine(join));
    const answer = await connection.within(GREETING_TIMEOUT_MS, () => connection.receive());
    if (answer.welcome) return { connection, welcome: answer.welcome };
    const cause = answer.error?.text ?? answer.farewell ?? "it sent no welcome";
    throw new Refused(`the server refused: ${cause}`, answer.error?.code);
  } catch (fault) {
    connection.close();
    throw fault;
  }
}

/**
 * Iterate over it for batches, and send() an answer to each. After a drop it takes up its seat
 * again by itself. Most bots use runBot or botMain instead.
 */
export class Client {
  /**
   * Why the agent left or was dismissed, once that has happened.
   * @type {string | null}
   */
  farewell = null;

  #connection;
  #rejoin;
  #authority;
  #onError;
  #lateAnswers = 0;
  #hadLastBatch = false;
  /** @type {Promise<unknown>} The latest receive(), which the next waits for. */
  #receiving = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #leaving;

  /**
   * Connects, and takes a seat.
   * @param {ClientOptions} [options]
   */
  static async join(options = {}) {
    const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
    if (unknown) throw new TypeError(`"${unknown}" is not an option (${OPTIONS.join(", ")})`);
    const platform = IS_NODE ? (await import("./net/node.js")).platform : page;
    /** @type {(given: string | undefined, name: string) => string} */
    const setting = (given, name) => (given ?? platform.variable(name) ?? "").trim();
    const url = parseUrl(setting(options.url, "HAMLET_URL") || DEFAULT_URL);
    const caFile = setting(options.caFile, "HAMLET_CA");
    const open = () => Connection.open(platform, url, caFile);
    const join = {
      name: setting(options.name, "HAMLET_NAME"),
      token: setting(options.token, "HAMLET_TOKEN"),
      shown: toAttributes(options.shown),
      appliesLoss: options.appliesLoss ?? false,
      resumable: options.reconnects ?? true,
      session: url.session,
    };
    const { connection, welcome } = await enter(await open(), join);
    const again = { ...join, name: welcome.name, secret: welcome.secret, skipMap: true };
    const rejoin = async () => (await enter(await open(), again)).connection;
    return new Client(connection, welcome, rejoin, url.authority, options.onError);
  }

  /**
   * @private
   * @param {Connection} connection
   * @param {Welcome} welcome
   * @param {() => Promise<Connection>} rejoin
   * @param {string} authority
   * @param {ClientOptions["onError"]} onError
   */
  constructor(connection, welcome, rejoin, authority, onError) {
    this.welcome = welcome;
    this.#connection = connection;
    this.#rejoin = rejoin;
    this.#authority = authority;
    this.#onError = onError;
  }

  /**
   * Waits for the next batch. Null after the farewell.
   * @returns {Promise<Batch | null>}
   */
  receive() {
    const next = () => this.#nextBatch();
    return (this.#receiving = this.#receiving.then(next, next));
  }

  /** @param {Reply} reply */
  send(reply) {
    if (!this.#leaving) this.#connection.send(replyLines(reply));
  }

  /** Gives up the seat, so that its name is free at once. A receive() that waits gets null. */
  close() {
    if (!this.#leaving) {
      this.#connection.send(LEAVE_LINE);
      const leave = async () => void (await this.receive());
      this.#leaving = this.#connection.within(TIME_TO_LEAVE_MS, leave);
    }
    return this.#leaving;
  }

  /** Leaving the loop early gives up the seat. */
  async *[Symbol.asyncIterator]() {
    try {
      for (let batch; (batch = await this.receive());) yield batch;
    } finally {
      await this.close();
    }
  }

  async #nextBatch() {
    while (this.farewell === null) {
      const message = await this.#connection.receive().catch((drop) => this.#resume(drop));
      if (!message) continue;
      if (message.farewell !== undefined) this.#end(message.farewell);
      if (this.#leaving) continue;
      if (message.error) this.#tell(message.error);
      if (message.batch) {
        this.#hadLastBatch = message.batch.last;
        for (const event of message.batch.events) this.welcome.map.follow(event);
        return message.batch;
      }
    }
    return null;
  }

  /** @param {string} reason */
  #end(reason) {
    this.farewell = reason;
    this.#connection.close();
  }

  /** @param {ConnectionLost} drop */
  async #resume(drop) {
    if (this.#hadLastBatch) return this.#end("time is up");
    this.#connection.close();
    const giveUpAt = performance.now() + this.welcome.grace * 1000;
    let mayBeUpAt = performance.now();
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      if (this.#leaving) return this.#end("you left");
      if (performance.now() >= Math.min(giveUpAt, mayBeUpAt + LONGEST_REFUSAL_MS)) break;
      try {
        this.#connection = await this.#rejoin();
        if (this.#leaving) return this.#connection.send(LEAVE_LINE);
        return this.#print("the connection dropped, and is back");
      } catch (failure) {
        if (!(failure instanceof CannotConnect || failure instanceof ConnectionLost)) {
          this.#end("the connection was lost");
          throw failure;
        }
        if (!(failure instanceof CannotConnect && failure.nobodyListens)) {
          mayBeUpAt = performance.now();
        }
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    this.#end("the connection was lost");
    throw new ConnectionLost(
      `lost the connection to ${this.#authority} (${drop.message}); check that the server is ` +
        "still running, then start the bot again",
    );
  }

  /** @param {ServerError} error */
  #tell(error) {
    if (this.#onError) return this.#onError(error);
    if (error.code !== "late") return this.#print(error.text);
    if (/^10*$/.test(String(++this.#lateAnswers))) {
      this.#print(`${error.text} (late answers so far: ${this.#lateAnswers})`);
    }
  }

  /** @param {string} text */
  #print(text) {
    console.warn("%s", printable(`${this.welcome.name}: ${text}`));
  }
}
