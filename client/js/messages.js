/** @file What passes between an agent and the server. */

/** @import { Command } from "./commands.js" */
/** @import { LossRates } from "./loss.js" */
/** @import { Grid, Place, Vec3 } from "./space.js" */
/** @import { Attributes } from "./values.js" */

export const PROTOCOL_VERSION = 1;

/**
 * An agent as it can be seen.
 * @typedef {object} Body
 * @property {number} id
 * @property {string} name
 * @property {Vec3} location
 * @property {Vec3} velocity
 * @property {number} yaw
 * @property {Attributes} shown What anyone can tell by looking, such as `gender`.
 */

/** @typedef {{id: number, kind: string, location: Vec3}} Item */

/** @typedef {{id: number, speaker: string, text: string}} Speech */

/**
 * @typedef {object} WorldEvent
 * @property {string} kind
 * @property {string} actor
 * @property {string} target
 * @property {string} detail
 * @property {Item | null} item
 * @property {Attributes} attributes
 */

/**
 * All that one agent perceives in one tick.
 * @typedef {object} Batch
 * @property {number} tick
 * @property {boolean} last The world ends after the answer to this batch.
 * @property {number} missed How many deadlines this agent has missed so far.
 * @property {Body} me
 * @property {string} place
 * @property {boolean} moving
 * @property {Item[]} carried
 * @property {Body[]} agents
 * @property {Item[]} items
 * @property {Speech[]} speech
 * @property {WorldEvent[]} events
 * @property {Attributes} percepts Senses that a world's own rules add.
 */

/**
 * An event as a mind judged it, with the emotions that it elicited.
 * @typedef {object} Appraisal
 * @property {string} event
 * @property {string} [cause]
 * @property {string} [target]
 * @property {Attributes} [variables]
 * @property {Attributes} [emotions]
 * @property {Attributes} [grounds]
 */

/**
 * Why a bot gives a command or enters a state.
 * @typedef {{deed: string, detail: string, text: string, grounds: Attributes}} Reason
 */

/**
 * What an agent tells of its mind. It is recorded and shown, and never changes the world.
 * @typedef {object} Report
 * @property {{from: string, to: string, reason: string}[]} transitions
 * @property {Appraisal[]} appraisals
 * @property {Reason[]} [reasons]
 * @property {{group: string, name: string, value: number}[]} levels
 * @property {Attributes} notes
 */

/**
 * @typedef {object} Reply
 * @property {number} [done] The tick that this finishes answering. Left out, more is to come.
 * @property {Command[]} [commands]
 * @property {Report} [report]
 * @property {number[]} [lost] The ids of speech that the agent dropped.
 */

/**
 * @typedef {object} Join
 * @property {string} name
 * @property {Attributes} shown
 * @property {boolean} appliesLoss
 * @property {boolean} resumable
 * @property {string} token
 * @property {string} session
 * @property {boolean} [skipMap]
 * @property {string} [secret]
 */

/**
 * @typedef {object} Welcome
 * @property {number} id
 * @property {string} name
 * @property {string} world
 * @property {number} seed This agent's own, for its choices and its losses.
 * @property {LossRates} loss
 * @property {Grid} map
 * @property {Place[]} places
 * @property {string} secret
 * @property {number} grace For how many seconds the seat is held after a drop.
 * @property {number | null} deadline For how many seconds a tick waits. Null is for ever.
 */

/**
 * The server's answer to a bad message. The agent keeps its seat.
 * @typedef {{code: string, text: string}} ServerError
 */

/**
 * Has one of these.
 * @typedef {{welcome?: Welcome, batch?: Batch, error?: ServerError, farewell?: string}} ServerMessage
 */
