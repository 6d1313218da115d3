/** @file A bot's mind report. */

import { toAttributes, toNumber, toValue } from "./values.js";

/** @import { Appraisal, Report } from "./messages.js" */
/** @import { Attributes, Value } from "./values.js" */

const MOST_REMEMBERED = 4096;

/** @returns {Required<Report>} */
function emptyReport() {
  return { transitions: [], appraisals: [], reasons: [], levels: [], notes: {} };
}

/** Events go out at once; levels and notes only when they change. */
export class Reporter {
  /** Whether levels go out this tick; a mind may skip working them out otherwise. */
  levelsDue = true;

  #pending = emptyReport();
  /** @type {Map<string, {group: string, name: string, value: number, changed: boolean}>} */
  #levels = new Map();
  /** @type {Map<string, string>} */
  #notes = new Map();

  /**
   * @param {string} from
   * @param {string} to
   */
  transition(from, to, reason = "") {
    this.#pending.transitions.push({ from, to, reason });
  }

  /**
   * An event as the mind judged it, with the emotions that it elicited.
   * @param {string} event
   * @param {Omit<Appraisal, "event">} [details]
   */
  appraisal(event, { cause, target, variables, emotions, grounds } = {}) {
    this.#pending.appraisals.push({
      event,
      cause,
      target,
      variables: toAttributes(variables),
      emotions: toAttributes(emotions),
      grounds: toAttributes(grounds),
    });
  }

  /**
   * Why it gives a command or enters a state. `turn.because` is the short way.
   * @param {string} deed
   * @param {string} detail
   * @param {string} text
   * @param {Attributes} [grounds]
   */
  reason(deed, detail, text, grounds) {
    this.#pending.reasons.push({ deed, detail, text, grounds: toAttributes(grounds) });
  }

  /**
   * Sent to 0.001. The usual groups are emotion, mood, feeling and personality.
   * @param {string} group
   * @param {string} name
   * @param {number} value
   */
  level(group, name, value) {
    const rounded = (Math.sign(toNumber(value)) * Math.round(Math.abs(value) * 1000)) / 1000;
    const key = JSON.stringify([group, name]);
    if (this.#levels.get(key)?.value === rounded) return;
    this.#levels.set(key, { group, name, value: rounded, changed: true });
  }

  /**
   * Anything else. Dotted names make a tree.
   * @param {string} name
   * @param {Value} value
   */
  note(name, value) {
    const copy = toValue(value);
    const written = `${typeof copy} ${copy}`;
    if (this.#notes.get(name) === written) return;
    this.#notes.set(name, written);
    this.#pending.notes[name] = copy;
  }

  flush() {
    const report = this.#pending;
    this.#pending = emptyReport();
    if (this.levelsDue) {
      for (const level of this.#levels.values()) {
        const { group, name, value } = level;
        if (level.changed) report.levels.push({ group, name, value });
        level.changed = false;
      }
      if (this.#levels.size > MOST_REMEMBERED) this.#levels.clear();
    }
    if (this.#notes.size > MOST_REMEMBERED) this.#notes.clear();
    return report;
  }
}
