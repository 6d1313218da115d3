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
export const DEFAULT_URL: "gamebots://127.0.0.1:3000";
export const IS_NODE: boolean;
/**
 * Iterate over it for batches, and send() an answer to each. After a drop it takes up its seat
 * again by itself. Most bots use runBot or botMain instead.
 */
export class Client {
    /**
     * Connects, and takes a seat.
     * @param {ClientOptions} [options]
     */
    static join(options?: ClientOptions): Promise<Client>;
    /**
     * @private
     * @param {Connection} connection
     * @param {Welcome} welcome
     * @param {() => Promise<Connection>} rejoin
     * @param {string} authority
     * @param {ClientOptions["onError"]} onError
     */
    private constructor();
    /**
     * Why the agent left or was dismissed, once that has happened.
     * @type {string | null}
     */
    farewell: string | null;
    welcome: Welcome;
    /**
     * Waits for the next batch. Null after the farewell.
     * @returns {Promise<Batch | null>}
     */
    receive(): Promise<Batch | null>;
    /** @param {Reply} reply */
    send(reply: Reply): void;
    /** Gives up the seat, so that its name is free at once. A receive() that waits gets null. */
    close(): Promise<void>;
    /** Leaving the loop early gives up the seat. */
    [Symbol.asyncIterator](): AsyncGenerator<Batch, void, unknown>;
    #private;
}
/**
 * In Node, the first four default to HAMLET_URL, HAMLET_NAME, HAMLET_TOKEN and HAMLET_CA.
 */
export type ClientOptions = {
    url?: string | undefined;
    name?: string | undefined;
    token?: string | undefined;
    /**
     * The certificates to trust for wss://, in Node.
     */
    caFile?: string | undefined;
    /**
     * What others can tell by looking.
     */
    shown?: Record<string, import("./values.js").Value> | undefined;
    /**
     * The agent drops lost speech itself, as BotDriver does.
     */
    appliesLoss?: boolean | undefined;
    /**
     * True unless it is set.
     */
    reconnects?: boolean | undefined;
    /**
     * Gets what the server objects to. Without it,
     * that is printed.
     */
    onError?: ((error: ServerError) => void) | undefined;
};
import type { Welcome } from "./messages.js";
import type { Batch } from "./messages.js";
import type { Reply } from "./messages.js";
import type { ServerError } from "./messages.js";
