// Bodies pass through each other in the world. On the screen they step aside, so that each shows.
import { layerOf, type Terrain } from "../model/terrain";
import type { Actor } from "./actors";
import type { Camera, Spot } from "./camera";

/** The pixels that a body needs to itself. */
export interface Footprint {
  width: number;
  height: number;
}

const ROUNDS = 48;
const ROUNDS_BETWEEN_WALL_CHECKS = 4;
/** Cells that a body keeps from a wall when it steps towards one. */
const WALL_GAP = 0.3;

/** The part of a step, in pixels, that takes nobody through a wall or off the map. */
function openPart({ point }: Actor, step: Spot, camera: Camera, terrain: Terrain): number {
  const [east, south] = camera.onGround(step.x, step.y);
  const cells = Math.hypot(east, south);
  if (cells < 0.01) return 1;
  const [from, further] = [{ ...point, z: layerOf(point) }, 1 + WALL_GAP / cells];
  const to = { ...from, x: from.x + east * further, y: from.y + south * further };
  return Math.max(terrain.clearance(from, to) * further - WALL_GAP / cells, 0);
}

/**
 * How far each must step, but no further than `most` pixels. It depends on this instant alone, so
 * a link shows the same picture. With `sideways`, all keep their distance from the viewer.
 */
export function stepsAside(
  actors: Actor[],
  footprints: Footprint[],
  { most, sideways }: { most: number; sideways: boolean },
  camera: Camera,
  terrain: Terrain,
): Spot[] {
  const steps = actors.map(() => ({ x: 0, y: 0 }));
  const pushApart = (i: number, j: number): boolean => {
    const width = (footprints[i].width + footprints[j].width) / 2;
    const height = (footprints[i].height + footprints[j].height) / 2;
    const across = (actors[i].feet.x + steps[i].x - actors[j].feet.x - steps[j].x) / width;
    const along = (actors[i].feet.y + steps[i].y - actors[j].feet.y - steps[j].y) / height;
    // A footprint is a rectangle with round corners, which others slide round.
    const depth = 1 - (across ** 4 + along ** 4) ** 0.25;
    if (depth < 0.005 || actors[i].hidden !== actors[j].hidden) return false;
    // Two on one spot part by their seats.
    const [first, second] = [actors[i].figure.id, actors[j].figure.id];
    const right = across + 0.03 * Math.sign(first - second);
    const down = sideways ? 0 : along + 0.03 * Math.sin(first + second);
    const push = (0.4 * depth) / (Math.hypot(right, down) || 1);
    steps[i].x += right * push * width;
    steps[j].x -= right * push * width;
    steps[i].y += down * push * height;
    steps[j].y -= down * push * height;
    return true;
  };
  for (let round = 1; round <= ROUNDS; round++) {
    let pushed = false;
    for (let i = 0; i < actors.length; i++) {
      for (let j = 0; j < i; j++) pushed = pushApart(i, j) || pushed;
    }
    if (pushed && round % ROUNDS_BETWEEN_WALL_CHECKS !== 0) continue;
    let held = false;
    steps.forEach((step, i) => {
      const part = Math.min(
        openPart(actors[i], step, camera, terrain),
        most / Math.hypot(step.x, step.y),
      );
      held ||= part < 0.999;
      [step.x, step.y] = [step.x * part, step.y * part];
    });
    if (!pushed && !held) break;
  }
  return steps;
}
