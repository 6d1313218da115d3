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
     * @param {Welcome} welcome
     * @param {Batch} batch
     */
    constructor(welcome: Welcome, batch: Batch);
    /**
     * Speech for the bot and speech overheard, without what was lost.
     * @type {Heard[]}
     */
    heard: Heard[];
    memory: Memory;
    proposals: Proposals;
    report: Reporter;
    /** The map as the bot knows it now, the places and the bot's name and seed. */
    world: Welcome;
    /** Seeded by the server. A bot that draws only from it repeats exactly. */
    random: Random;
    batch: Batch;
    /**
     * For the driver.
     * @param {Batch} batch
     */
    begin(batch: Batch): void;
    /**
     * Tells `hamlet why` the reason for the commands given since the last reason. If there are none,
     * it is for those that follow in this turn.
     * @param {string} text
     * @param {Attributes} [grounds] Such as `{ message: heard.id }`, which `why` can follow further.
     */
    because(text: string, grounds?: Attributes): void;
    get tick(): number;
    get seconds(): number;
    get me(): Body;
    /** The named place that the bot stands in, or "". */
    get place(): string;
    get moving(): boolean;
    get agents(): Body[];
    get items(): import("./messages.js").Item[];
    get carried(): import("./messages.js").Item[];
    get events(): import("./messages.js").WorldEvent[];
    get percepts(): Record<string, import("./values.js").Value>;
    /** @param {string} name */
    sees(name: string): Body | undefined;
    /**
     * @param {string | Body} agent
     * @param {string} text
     */
    sayTo(agent: string | Body, text: string): void;
    /**
     * Says `To:name, ACTION X`.
     * @param {string | Body} agent
     * @param {string} action
     */
    perform(agent: string | Body, action: string): void;
    /**
     * The proposal shows up in proposals.settled within `patience` ticks. Says nothing, and returns
     * false, if the same one is still open.
     * @param {string | Body} agent
     * @param {string} subject
     */
    propose(agent: string | Body, subject: string, patience?: number): boolean;
    /** @param {Heard} proposal */
    accept(proposal: Heard): void;
    /** @param {Heard} proposal */
    reject(proposal: Heard): void;
    #private;
}
import { Commander } from "./commands.js";
import type { Heard } from "./proposals.js";
import { Memory } from "./memory.js";
import { Proposals } from "./proposals.js";
import { Reporter } from "./reporter.js";
import type { Welcome } from "./messages.js";
import { Random } from "./chance.js";
import type { Batch } from "./messages.js";
import type { Attributes } from "./values.js";
import type { Body } from "./messages.js";
