/** @file The proposals that a bot has made, and what became of them. */

import { lower } from "./chat.js";

/**
 * A line of speech that reached a bot.
 * @typedef {object} Heard
 * @property {string} speaker
 * @property {string} text As it was sent.
 * @property {import("./chat.js").Chat} chat
 * @property {boolean} forMe False if it was only overheard.
 * @property {number} id
 */

/** @typedef {{to: string, subject: string, expires: number}} Proposal */

/** @typedef {{to: string, subject: string, answer: "accepted" | "rejected" | "ignored"}} SettledProposal */

/**
 * @param {string} to
 * @param {string} subject
 */
function keyOf(to, subject) {
  return lower(`${to},${subject}`);
}

/** Each settles exactly once: a lost question and a lost answer both end as ignored. */
export class Proposals {
  /** @type {Map<string, Proposal>} */
  #open = new Map();

  /**
   * Those that this tick settled.
   * @type {SettledProposal[]}
   */
  settled = [];

  get pending() {
    return [...this.#open.values()];
  }

  /**
   * False if the same proposal to the same agent is still open.
   * @param {Proposal} proposal
   */
  open(proposal) {
    const key = keyOf(proposal.to, proposal.subject);
    if (this.#open.has(key)) return false;
    this.#open.set(key, proposal);
    return true;
  }

  /**
   * @param {number} now
   * @param {Heard[]} heard
   */
  update(now, heard) {
    this.settled = [];
    for (const { speaker, chat, forMe } of heard) {
      if (!forMe || (chat.kind !== "accepted" && chat.kind !== "rejected")) continue;
      if (this.#open.delete(keyOf(speaker, chat.subject))) {
        this.settled.push({ to: speaker, subject: chat.subject, answer: chat.kind });
      }
    }
    for (const [key, { to, subject, expires }] of this.#open) {
      if (expires > now) continue;
      this.#open.delete(key);
      this.settled.push({ to, subject, answer: "ignored" });
    }
  }
}
