/** @file What a bot perceives in one tick, and its means to answer. */

import { Random } from "./chance.js";
import { addressed, chatBody, lower } from "./chat.js";
import { Commander, nameOf } from "./commands.js";
import { Memory } from "./memory.js";
import { Proposals } from "./proposals.js";
import { Reporter } from "./reporter.js";
import { TICKS_PER_SECOND } from "./space.js";

/** @import { Command } from "./commands.js" */
/** @import { Batch, Body, Welcome } from "./messages.js" */
/** @import { Heard } from "./proposals.js" */
/** @import { Attributes } from "./values.js" */

/**
 * Commands take effect in the next tick, in the order given. One that cannot be done comes back as
 * a `failed` event.
 */
export class Turn extends Commander {
  /**
   * Speech for the bot and speech overheard, without what was lost.
   * @type {Heard[]}
   */
  heard = [];
  memory = new Memory();
  proposals = new Proposals();
  report = new Reporter();

  #explained = 0;
  /** @type {[string, Attributes] | undefined} */
  #nextReason;

  /**
   * @param {Welcome} welcome
   * @param {Batch} batch
   */
  constructor(welcome, batch) {
    super();
    /** The map as the bot knows it now, the places and the bot's name and seed. */
    this.world = welcome;
    /** Seeded by the server. A bot that draws only from it repeats exactly. */
    this.random = new Random(welcome.seed);
    this.batch = batch;
  }

  /**
   * For the driver.
   * @param {Batch} batch
   */
  begin(batch) {
    this.batch = batch;
    this.commands = [];
    this.#explained = 0;
    this.#nextReason = undefined;
  }

  /** @param {Command} command */
  send(command) {
    super.send(command);
    if (this.#nextReason) this.#explain(...this.#nextReason);
  }

  /**
   * Tells `hamlet why` the reason for the commands given since the last reason. If there are none,
   * it is for those that follow in this turn.
   * @param {string} text
   * @param {Attributes} [grounds] Such as `{ message: heard.id }`, which `why` can follow further.
   */
  because(text, grounds = {}) {
    if (this.#explained < this.commands.length) this.#explain(String(text), grounds);
    else this.#nextReason = [String(text), grounds];
  }

  /**
   * @param {string} text
   * @param {Attributes} grounds
   */
  #explain(text, grounds) {
    for (const command of this.commands.slice(this.#explained)) {
      const deed = command.type.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`);
      const detail =
        command.type === "say" ? command.text : command.type === "act" ? command.name : "";
      this.report.reason(deed, detail, text, grounds);
    }
    this.#explained = this.commands.length;
  }

  get tick() {
    return this.batch.tick;
  }

  get seconds() {
    return this.batch.tick / TICKS_PER_SECOND;
  }

  get me() {
    return this.batch.me;
  }

  /** The named place that the bot stands in, or "". */
  get place() {
    return this.batch.place;
  }

  get moving() {
    return this.batch.moving;
  }

  get agents() {
    return this.batch.agents;
  }

  get items() {
    return this.batch.items;
  }

  get carried() {
    return this.batch.carried;
  }

  get events() {
    return this.batch.events;
  }

  get percepts() {
    return this.batch.percepts;
  }

  /** @param {string} name */
  sees(name) {
    return this.agents.find((body) => lower(body.name) === lower(name));
  }

  /**
   * @param {string | Body} agent
   * @param {string} text
   */
  sayTo(agent, text) {
    this.say(addressed(nameOf(agent), text));
  }

  /**
   * Says `To:name, ACTION X`.
   * @param {string | Body} agent
   * @param {string} action
   */
  perform(agent, action) {
    this.sayTo(agent, chatBody("action", action));
  }

  /**
   * The proposal shows up in proposals.settled within `patience` ticks. Says nothing, and returns
   * false, if the same one is still open.
   * @param {string | Body} agent
   * @param {string} subject
   */
  propose(agent, subject, patience = 5 * TICKS_PER_SECOND) {
    const proposal = { to: nameOf(agent), subject: lower(subject), expires: this.tick + patience };
    if (!this.proposals.open(proposal)) return false;
    this.sayTo(agent, chatBody("proposal", subject));
    return true;
  }

  /** @param {Heard} proposal */
  accept(proposal) {
    this.sayTo(proposal.speaker, chatBody("accepted", proposal.chat.subject));
  }

  /** @param {Heard} proposal */
  reject(proposal) {
    this.sayTo(proposal.speaker, chatBody("rejected", proposal.chat.subject));
  }
}
