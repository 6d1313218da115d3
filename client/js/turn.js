/** @file What a bot perceives in one tick, and its means to answer. */

import { Random } from "./chance.js";
import { addressed, chatBody, lower } from "./chat.js";
import { Commander, nameOf } from "./commands.js";
import { Memory } from "./memory.js";
import { Proposals } from "./proposals.js";
import { Reporter } from "./reporter.js";
import { TICKS_PER_SECOND } from "./space.js";

/** @import { Batch, Body, Welcome } from "./messages.js" */
/** @import { Heard } from "./proposals.js" */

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

  /**
   * @param {Welcome} welcome
   * @param {Batch} batch
   */
  constructor(welcome, batch) {
    super();
    /** The map as the bot knows it now, the places and the bot's name and seed. */
    this.world = welcome;
    /** Seeded by the server. A bot that takes all its chances from here repeats exactly. */
    this.random = new Random(welcome.seed);
    this.batch = batch;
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
