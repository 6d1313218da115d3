/** @file Locations, cells and the map. */

import { expected } from "./errors.js";

export const TICKS_PER_SECOND = 4;
/** Units, of about a centimetre each, along a cell's side. */
export const CELL_SIZE = 200;
/** Yaw 0 faces +x, and a quarter turn faces +y. */
export const FULL_TURN = 65536;

/**
 * Two or three numbers count as units, and a Cell as its centre.
 * @typedef {Cell | {x: number, y: number, z?: number} | readonly number[]} Location
 */

/** A location in units, or a velocity in units a second. */
export class Vec3 {
  constructor(x = 0, y = 0, z = 0) {
    /** @readonly */
    this.x = x;
    /** @readonly */
    this.y = y;
    /** @readonly */
    this.z = z;
  }

  /**
   * @param {Location} other
   * @returns {Vec3}
   */
  plus(other) {
    const { x, y, z } = toVec3(other);
    return new Vec3(this.x + x, this.y + y, this.z + z);
  }

  /**
   * @param {Location} other
   * @returns {Vec3}
   */
  minus(other) {
    return this.plus(toVec3(other).times(-1));
  }

  /**
   * @param {number} factor
   * @returns {Vec3}
   */
  times(factor) {
    return toVec3([this.x * factor, this.y * factor, this.z * factor]);
  }

  /**
   * Rounded down.
   * @param {Location} other
   */
  distance(other) {
    const { x, y, z } = this.minus(other);
    return Math.floor(Math.sqrt(x * x + y * y + z * z));
  }

  /** @returns {Cell} */
  get cell() {
    return new Cell(...[this.x, this.y, this.z].map((part) => Math.floor(part / CELL_SIZE)));
  }

  toString() {
    return `${this.x},${this.y},${this.z}`;
  }
}

/** A column, a row (from the top) and a layer (from the ground). */
export class Cell {
  constructor(x = 0, y = 0, z = 0) {
    /** @readonly */
    this.x = x;
    /** @readonly */
    this.y = y;
    /** @readonly */
    this.z = z;
  }

  /** @returns {Vec3} */
  get centre() {
    return toVec3([this.x, this.y, this.z].map((index) => (index + 0.5) * CELL_SIZE));
  }

  toString() {
    return `${this.x},${this.y},${this.z}`;
  }
}

/**
 * @param {Location} location
 * @returns {Vec3}
 */
export function toVec3(location) {
  if (location instanceof Cell) return location.centre;
  const given = Object(location);
  const parts = Array.isArray(given) ? given : [given.x, given.y, given.z ?? 0];
  if (parts.length < 2 || parts.length > 3 || !parts.every(Number.isFinite)) {
    throw expected("a location, such as [x, y] or body.location", location);
  }
  return new Vec3(...parts.map((part) => Math.round(part) + 0)); // The sum is never -0.
}

/** The map. All that lies outside it counts as wall. */
export class Grid {
  #cells;
  /** @type {Map<number, string>} What #cells lacks, so that a change copies nothing. */
  #changes = new Map();

  constructor(size = new Cell(), cells = "") {
    this.size = size;
    this.#cells = cells;
  }

  /**
   * A character a cell: row by row, then layer by layer. '#' is wall. The text is made anew after
   * a change, so kindAt() is quicker for a few cells.
   */
  get cells() {
    if (this.#changes.size > 0) {
      const bytes = new TextEncoder().encode(this.#cells);
      for (const [index, kind] of this.#changes) bytes[index] = kind.charCodeAt(0);
      this.cells = new TextDecoder().decode(bytes);
    }
    return this.#cells;
  }

  set cells(cells) {
    this.#cells = cells;
    this.#changes.clear();
  }

  /** @param {Cell} cell */
  contains({ x, y, z }) {
    return x >= 0 && x < this.size.x && y >= 0 && y < this.size.y && z >= 0 && z < this.size.z;
  }

  /** @param {Cell} cell */
  indexOf({ x, y, z }) {
    return (z * this.size.y + y) * this.size.x + x;
  }

  /** @param {Cell} cell */
  isOpen(cell) {
    return this.kindAt(cell) !== "#";
  }

  /**
   * The cell's character.
   * @param {Cell} cell
   */
  kindAt(cell) {
    if (!this.contains(cell)) return "#";
    const index = this.indexOf(cell);
    return this.#changes.get(index) ?? this.#cells.charAt(index);
  }

  /**
   * Takes in a `cell` event. False if it only repeats what the map holds.
   * @param {import("./messages.js").WorldEvent} event
   */
  follow({ kind, actor, detail, attributes }) {
    const at = attributes.cell;
    if (kind !== "cell" || actor || !Array.isArray(at) || at.length !== 3) return true;
    const cell = new Cell(...at);
    if (!this.contains(cell) || !/^[.#~H>v<^]$/.test(detail)) return true;
    if (this.kindAt(cell) === detail) return false;
    this.#changes.set(this.indexOf(cell), detail);
    return true;
  }
}

/** A named box of cells, both corners included. Going to it leads to `spot`. */
export class Place {
  /**
   * @param {string} name
   * @param {Cell} low
   * @param {Cell} high
   * @param {Cell} spot
   */
  constructor(name, low, high, spot) {
    this.name = name;
    this.low = low;
    this.high = high;
    this.spot = spot;
  }

  /** @param {Location} location */
  contains(location) {
    const { cell } = toVec3(location);
    const axes = /** @type {const} */ (["x", "y", "z"]);
    return axes.every((axis) => this.low[axis] <= cell[axis] && cell[axis] <= this.high[axis]);
  }
}
