/** @file Takes a bot through its batches, on any transport or none. */

import { isFor, parseChat } from "./chat.js";
import { isLost } from "./loss.js";
import { Grid, TICKS_PER_SECOND } from "./space.js";
import { Turn } from "./turn.js";

/** @import { LossRates } from "./loss.js" */
/** @import { Batch, Reply, Welcome } from "./messages.js" */

/**
 * A function from a batch to commands and a report. It needs no socket and no clock.
 * @typedef {object} Bot
 * @property {(turn: Turn) => void | Promise<void>} think Called once for each batch, and awaited.
 */

/** Applies loss, reads the chat, and keeps a bot's map, memory and proposals. */
export class BotDriver {
  #bot;
  #welcome;
  #loss;
  #levelPeriod;
  #levelsDueAt = 0;
  /** @type {Turn | undefined} */
  #turn;

  /**
   * @param {Bot} bot
   * @param {Welcome} welcome
   * @param {LossRates} [loss] Replaces the server's rates.
   * @param {number} [levelPeriod] Levels are reported once in so many ticks.
   */
  constructor(bot, welcome, loss = welcome.loss, levelPeriod = TICKS_PER_SECOND) {
    this.#bot = bot;
    this.#welcome = { ...welcome, map: new Grid(welcome.map.size, welcome.map.cells) };
    this.#loss = loss;
    this.#levelPeriod = levelPeriod;
  }

  /**
   * Lost speech is taken out of the batch, as are `cell` events that tell nothing new.
   * @param {Batch} batch
   * @returns {Promise<Required<Reply>>}
   */
  async answer(batch) {
    const turn = (this.#turn ??= new Turn(this.#welcome, batch));
    turn.begin(batch);
    const lost = this.#hear(turn);
    batch.events = batch.events.filter((event) => turn.world.map.follow(event));
    turn.memory.observe(batch);
    turn.proposals.update(batch.tick, turn.heard);
    turn.report.levelsDue = batch.last || batch.tick >= this.#levelsDueAt;
    if (turn.report.levelsDue) this.#levelsDueAt = batch.tick + this.#levelPeriod;

    await this.#bot.think(turn);

    return { done: batch.tick, commands: turn.commands, report: turn.report.flush(), lost };
  }

  /**
   * Gives the ids of what was lost.
   * @param {Turn} turn
   */
  #hear(turn) {
    const lost = [];
    turn.heard = [];
    for (const speech of turn.batch.speech.splice(0)) {
      const { id, speaker, text } = speech;
      const chat = parseChat(text);
      if (isLost(this.#loss, this.#welcome.seed, id, chat.kind)) {
        lost.push(id);
        continue;
      }
      turn.batch.speech.push(speech);
      turn.heard.push({ speaker, text, chat, forMe: isFor(chat, turn.me.name), id });
    }
    return lost;
  }
}
