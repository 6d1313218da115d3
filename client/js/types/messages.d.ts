/** @file What passes between an agent and the server. */
/** @import { Command } from "./commands.js" */
/** @import { LossRates } from "./loss.js" */
/** @import { Grid, Place, Vec3 } from "./space.js" */
/** @import { Attributes } from "./values.js" */
export const PROTOCOL_VERSION: 1;
/**
 * An agent as it can be seen.
 */
export type Body = {
    id: number;
    name: string;
    location: Vec3;
    velocity: Vec3;
    yaw: number;
    /**
     * What anyone can tell by looking, such as `gender`.
     */
    shown: Attributes;
};
export type Item = {
    id: number;
    kind: string;
    location: Vec3;
};
export type Speech = {
    id: number;
    speaker: string;
    text: string;
};
export type WorldEvent = {
    kind: string;
    actor: string;
    target: string;
    detail: string;
    item: Item | null;
    attributes: Attributes;
};
/**
 * All that one agent perceives in one tick.
 */
export type Batch = {
    tick: number;
    /**
     * The world ends after the answer to this batch.
     */
    last: boolean;
    /**
     * How many deadlines this agent has missed so far.
     */
    missed: number;
    me: Body;
    place: string;
    moving: boolean;
    carried: Item[];
    agents: Body[];
    items: Item[];
    speech: Speech[];
    events: WorldEvent[];
    /**
     * Senses that a world's own rules add.
     */
    percepts: Attributes;
};
/**
 * An event as a mind judged it, with the emotions that it elicited.
 */
export type Appraisal = {
    event: string;
    cause?: string | undefined;
    target?: string | undefined;
    variables?: Record<string, import("./values.js").Value> | undefined;
    emotions?: Record<string, import("./values.js").Value> | undefined;
    grounds?: Record<string, import("./values.js").Value> | undefined;
};
/**
 * Why a bot gives a command or enters a state.
 */
export type Reason = {
    deed: string;
    detail: string;
    text: string;
    grounds: Attributes;
};
/**
 * What an agent tells of its mind. It is recorded and shown, and never changes the world.
 */
export type Report = {
    transitions: {
        from: string;
        to: string;
        reason: string;
    }[];
    appraisals: Appraisal[];
    reasons?: Reason[] | undefined;
    levels: {
        group: string;
        name: string;
        value: number;
    }[];
    notes: Attributes;
};
export type Reply = {
    /**
     * The tick that this finishes answering. Left out, more is to come.
     */
    done?: number | undefined;
    commands?: Command[] | undefined;
    report?: Report | undefined;
    /**
     * The ids of speech that the agent dropped.
     */
    lost?: number[] | undefined;
};
export type Join = {
    name: string;
    shown: Attributes;
    appliesLoss: boolean;
    resumable: boolean;
    token: string;
    session: string;
    skipMap?: boolean | undefined;
    secret?: string | undefined;
};
export type Welcome = {
    id: number;
    name: string;
    world: string;
    /**
     * This agent's own, for its choices and its losses.
     */
    seed: number;
    loss: LossRates;
    map: Grid;
    places: Place[];
    secret: string;
    /**
     * For how many seconds the seat is held after a drop.
     */
    grace: number;
    /**
     * For how many seconds a tick waits. Null is for ever.
     */
    deadline: number | null;
};
/**
 * The server's answer to a bad message. The agent keeps its seat.
 */
export type ServerError = {
    code: string;
    text: string;
};
/**
 * Has one of these.
 */
export type ServerMessage = {
    welcome?: Welcome;
    batch?: Batch;
    error?: ServerError;
    farewell?: string;
};
import type { Vec3 } from "./space.js";
import type { Attributes } from "./values.js";
import type { Command } from "./commands.js";
import type { LossRates } from "./loss.js";
import type { Grid } from "./space.js";
import type { Place } from "./space.js";
