import { CellMirror, type CellTable } from "./cell_table";
import { CELL, FULL_TURN, type Introduction, type Senses, type Triple } from "./data";

/** In cells, where 0.5 is the middle of the first. `z` is in layers, where 0 is the ground. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

export const WALL = "#";
export const FLOOR = ".";
export const AIR = "~";
export const LADDER = "H";
/** Rising towards +x, +y, -x and -y. */
export const STAIRS = ">v<^";

export const pointOf = ([x, y, z]: Triple): Point => ({
  x: x / CELL,
  y: y / CELL,
  z: z / CELL - 0.5,
});

export const cellOf = (at: Triple): Triple => at.map((units) => Math.floor(units / CELL)) as Triple;

/** Longer than any map's side. */
const KEY_BASE = 8192;
/** A number for a cell, for those who do not know the map's size. */
export const cellKey = (x: number, y: number, z: number): number =>
  (z * KEY_BASE + y) * KEY_BASE + x;

export const layerOf = ({ z }: Point): number => Math.floor(z + 0.5);
export const radians = (yaw: number): number => (yaw / FULL_TURN) * 2 * Math.PI;
/** The same angle, from -π to π. */
export const wrapped = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));

/** The map as it is shown, and what can be seen across it. Sight follows engine/world/sight.cpp. */
export class Terrain {
  readonly width: number;
  readonly depth: number;
  readonly layers: number;
  readonly senses?: Senses;
  private readonly cells: string;
  private readonly changed = new CellMirror();
  private readonly doors = new CellMirror();

  constructor({ size, cells, senses }: Introduction) {
    [this.width, this.depth, this.layers] = size;
    this.cells = cells;
    this.senses = senses;
  }

  contains(x: number, y: number, z = 0): boolean {
    return x >= 0 && y >= 0 && z >= 0 && x < this.width && y < this.depth && z < this.layers;
  }

  index(x: number, y: number, z: number): number {
    return (z * this.depth + y) * this.width + x;
  }

  cellAt(index: number): Triple {
    const row = Math.floor(index / this.width);
    return [index % this.width, row % this.depth, Math.floor(row / this.depth)];
  }

  kind(x: number, y: number, z: number): string {
    if (!this.contains(x, y, z)) return WALL;
    const index = this.index(x, y, z);
    return this.changed.words.get(index) ?? this.cells[index];
  }

  kindAtStart(x: number, y: number, z: number): string {
    return this.contains(x, y, z) ? this.cells[this.index(x, y, z)] : WALL;
  }

  /** Its label. A door is shut while its cell is a wall. */
  doorAt(x: number, y: number, z: number): string | undefined {
    const { words } = this.doors;
    return words.size === 0 ? undefined : words.get(cellKey(x, y, z));
  }

  /** Lays these over the map at the start, in place of the last. Returns the cells that differ. */
  show(changed: CellTable, doors: CellTable): Triple[] {
    const cellOfKey = (key: number): Triple =>
      [1, KEY_BASE, KEY_BASE ** 2].map((unit) => Math.floor(key / unit) % KEY_BASE) as Triple;
    return [
      ...this.changed.follow(changed).map((index) => this.cellAt(index)),
      ...this.doors.follow(doors).map(cellOfKey),
    ].filter((cell) => this.contains(...cell));
  }

  /** How much of the way from one point to another is clear, from 0 to 1. */
  clearance(from: Point, to: Point): number {
    const start = [from.x, from.y, from.z + 0.5];
    const way = [to.x - from.x, to.y - from.y, to.z - from.z];
    const cell = start.map(Math.floor) as Triple;
    const border = (axis: number): number =>
      way[axis] === 0 ? Infinity : (cell[axis] + (way[axis] > 0 ? 1 : 0) - start[axis]) / way[axis];
    for (;;) {
      const borders = [border(0), border(1), border(2)];
      const along = Math.min(...borders);
      if (along >= 1) return 1;
      // Through a corner, it is enough that one of the ways round it is open.
      const before: Triple = [...cell];
      let open = false;
      borders.forEach((distance, axis) => {
        if (distance > along + 1e-9) return;
        const next: Triple = [...before];
        cell[axis] = next[axis] += Math.sign(way[axis]);
        open ||= this.letsThrough(before, next);
      });
      if (!open || this.kind(...cell) === WALL) return along;
    }
  }

  /** How far, in cells, one sees in a direction that is this far from straight ahead. */
  range(angle: number): number {
    if (!this.senses) return this.width + this.depth;
    const { sight, fieldOfView, allRound } = this.senses;
    const ahead = 2 * Math.abs(wrapped(angle)) <= radians(fieldOfView);
    return (ahead ? sight : Math.min(sight, allRound)) / CELL;
  }

  sees(observer: { at: Triple; yaw: number }, location: Triple): boolean {
    const middle = (at: Triple): Point => pointOf(at.map((units) => units + 0.5) as Triple);
    const [from, to] = [middle(observer.at), middle(location)];
    const [dx, dy, dz] = location.map((units, axis) => units - observer.at[axis]);
    const range = this.range(Math.atan2(dy, dx) - radians(observer.yaw));
    return Math.hypot(dx, dy, dz) / CELL <= range && this.clearance(from, to) === 1;
  }

  private letsThrough(from: Triple, to: Triple): boolean {
    if (this.kind(...to) === WALL) return false;
    if (from[2] === to[2]) return true;
    const [lower, upper] = (from[2] < to[2] ? [from, to] : [to, from]).map((c) => this.kind(...c));
    return upper === AIR || (upper === LADDER && lower === LADDER);
  }
}
