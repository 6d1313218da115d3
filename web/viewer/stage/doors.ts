// A door as blocks, which the flat map draws from above.
import { lookOf } from "../model/looks";
import { WALL, type Terrain } from "../model/terrain";
import { shade } from "./paint";

/** A piece's corner and size, in cells east, south and up. */
export type Block = [
  x: number,
  y: number,
  up: number,
  width: number,
  depth: number,
  height: number,
];

/** A part that starts this high is over the heads of those who pass. */
export const DOOR_HEIGHT = 0.88;

export const doorColour = (name: string): string => lookOf("doors", name)?.colour ?? "#b5793a";

/** From the lowest up, with `up` measured from the floor. Empty where there is no door. */
export function doorParts(terrain: Terrain, x: number, y: number, z: number): [string, Block][] {
  const name = terrain.doorAt(x, y, z);
  if (name === undefined) return [];
  const continues = (dx: number, dy: number): boolean => terrain.doorAt(x + dx, y + dy, z) === name;
  const holds = (dx: number, dy: number): number =>
    Number(continues(dx, dy) || terrain.kind(x + dx, y + dy, z) === WALL);
  const runsEast = holds(-1, 0) + holds(1, 0) >= holds(0, -1) + holds(0, 1);
  const colour = doorColour(name);
  const parts: [string, Block][] = [];
  const add = (paint: string, ...[along, across, up, length, thickness, height]: Block): void => {
    parts.push([
      paint,
      runsEast
        ? [x + along, y + across, up, length, thickness, height]
        : [x + across, y + along, up, thickness, length, height],
    ]);
  };

  const isShut = terrain.kind(x, y, z) === WALL;
  add(shade(colour, 0.6), 0, 0.25, 0, 1, 0.5, 0.02);
  if (isShut) {
    add(colour, 0, 0.25, 0, 1, 0.5, DOOR_HEIGHT);
    for (const seam of [0.31, 0.65])
      add(shade(colour, -0.3), seam, 0.24, 0, 0.04, 0.52, DOOR_HEIGHT);
    add("#f2c744", 0.43, 0.15, 0.36, 0.14, 0.1, 0.14);
    add("#f2c744", 0.43, 0.75, 0.36, 0.14, 0.1, 0.14);
  }
  for (const side of [-1, 1]) {
    if (runsEast ? continues(side, 0) : continues(0, side)) continue;
    if (!isShut) add(colour, side < 0 ? 0.08 : 0.8, 0.5, 0, 0.12, 0.62, DOOR_HEIGHT);
    add(shade(colour, -0.45), side < 0 ? 0 : 0.88, 0.18, 0, 0.12, 0.64, DOOR_HEIGHT);
  }
  add(shade(colour, -0.45), 0, isShut ? 0.22 : 0.42, DOOR_HEIGHT, 1, isShut ? 0.56 : 0.16, 0.1);
  return parts;
}
