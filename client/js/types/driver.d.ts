/** @import { LossRates } from "./loss.js" */
/** @import { Batch, Reply, Welcome } from "./messages.js" */
/**
 * A function from a batch to commands and a report. It needs no socket and no clock.
 * @typedef {object} Bot
 * @property {(turn: Turn) => void | Promise<void>} think Called once for each batch, and awaited.
 */
/** Applies loss, reads the chat, and keeps a bot's map, memory and proposals. */
export class BotDriver {
    /**
     * @param {Bot} bot
     * @param {Welcome} welcome
     * @param {LossRates} [loss] Replaces the server's rates.
     * @param {number} [levelPeriod] Levels are reported once in so many ticks.
     */
    constructor(bot: Bot, welcome: Welcome, loss?: LossRates, levelPeriod?: number);
    /**
     * Lost speech is taken out of the batch, as are `cell` events that tell nothing new.
     * @param {Batch} batch
     * @returns {Promise<Required<Reply>>}
     */
    answer(batch: Batch): Promise<Required<Reply>>;
    #private;
}
/**
 * A function from a batch to commands and a report. It needs no socket and no clock.
 */
export type Bot = {
    /**
     * Called once for each batch, and awaited.
     */
    think: (turn: Turn) => void | Promise<void>;
};
import type { Batch } from "./messages.js";
import type { Reply } from "./messages.js";
import type { Welcome } from "./messages.js";
import type { LossRates } from "./loss.js";
import { Turn } from "./turn.js";
