/**
 * @param {Location} location
 * @returns {Vec3}
 */
export function toVec3(location: Location): Vec3;
export const TICKS_PER_SECOND: 4;
/** Units, of about a centimetre each, along a cell's side. */
export const CELL_SIZE: 200;
/** Yaw 0 faces +x, and a quarter turn faces +y. */
export const FULL_TURN: 65536;
/**
 * Two or three numbers count as units, and a Cell as its centre.
 * @typedef {Cell | {x: number, y: number, z?: number} | readonly number[]} Location
 */
/** A location in units, or a velocity in units a second. */
export class Vec3 {
    constructor(x?: number, y?: number, z?: number);
    /** @readonly */
    readonly x: number;
    /** @readonly */
    readonly y: number;
    /** @readonly */
    readonly z: number;
    /**
     * @param {Location} other
     * @returns {Vec3}
     */
    plus(other: Location): Vec3;
    /**
     * @param {Location} other
     * @returns {Vec3}
     */
    minus(other: Location): Vec3;
    /**
     * @param {number} factor
     * @returns {Vec3}
     */
    times(factor: number): Vec3;
    /**
     * Rounded down.
     * @param {Location} other
     */
    distance(other: Location): number;
    /** @returns {Cell} */
    get cell(): Cell;
    toString(): string;
}
/** A column, a row (from the top) and a layer (from the ground). */
export class Cell {
    constructor(x?: number, y?: number, z?: number);
    /** @readonly */
    readonly x: number;
    /** @readonly */
    readonly y: number;
    /** @readonly */
    readonly z: number;
    /** @returns {Vec3} */
    get centre(): Vec3;
    toString(): string;
}
/** The map. All that lies outside it counts as wall. */
export class Grid {
    constructor(size?: Cell, cells?: string);
    size: Cell;
    set cells(cells: string);
    /**
     * A character a cell: row by row, then layer by layer. '#' is wall. The text is made anew after
     * a change, so kindAt() is quicker for a few cells.
     */
    get cells(): string;
    /** @param {Cell} cell */
    contains({ x, y, z }: Cell): boolean;
    /** @param {Cell} cell */
    indexOf({ x, y, z }: Cell): number;
    /** @param {Cell} cell */
    isOpen(cell: Cell): boolean;
    /**
     * The cell's character.
     * @param {Cell} cell
     */
    kindAt(cell: Cell): string;
    /**
     * Takes in a `cell` event. False if it only repeats what the map holds.
     * @param {import("./messages.js").WorldEvent} event
     */
    follow({ kind, actor, detail, attributes }: import("./messages.js").WorldEvent): boolean;
    #private;
}
/** A named box of cells, both corners included. Going to it leads to `spot`. */
export class Place {
    /**
     * @param {string} name
     * @param {Cell} low
     * @param {Cell} high
     * @param {Cell} spot
     */
    constructor(name: string, low: Cell, high: Cell, spot: Cell);
    name: string;
    low: Cell;
    high: Cell;
    spot: Cell;
    /** @param {Location} location */
    contains(location: Location): boolean;
}
/**
 * Two or three numbers count as units, and a Cell as its centre.
 */
export type Location = Cell | {
    x: number;
    y: number;
    z?: number;
} | readonly number[];
