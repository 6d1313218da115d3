// The cast on the screen at one instant: where each stands, and how it holds itself.
import type { Team } from "../model/data";
import { faceOf, flareOf, type Flare } from "../model/mind";
import { clamp } from "../model/numbers";
import type { Figure, Point } from "../model/scene";
import type { Entry } from "../model/story";
import { pointOf, radians, wrapped } from "../model/terrain";
import type { Camera, Spot } from "./camera";
import {
  colourOf,
  drawBody,
  drawItem,
  HEAD_HEIGHT,
  isAnimal,
  shapeOfItem,
  type Posture,
} from "./figures";
import { doing, GESTURE_TICKS, isDeed, undergoing } from "./gestures";
import { drawShape, finish, INK, oval, PAPER, polygon, TURN, type Pen } from "./paint";

export interface Actor {
  figure: Figure;
  point: Point;
  /** In the world, in radians. */
  facing: number;
  feet: Spot;
  head: Spot;
  posture: Posture;
  flare?: Flare;
  /** Cut away, or under a floor. */
  hidden: boolean;
}

/** Pixels of height, below which a body is a dot. */
const LEAST_DRAWN_IN_FULL = 20;

const MOST_SHOWN_CARRIED = 5;

const isDead = ({ shown }: Figure): boolean => shown.get("condition") === "dead";

/** A body's height in pixels. It is larger than life, so that a face shows from the back row. */
export function bodySize(camera: Camera, bodies: number): number {
  return clamp(camera.scale * 2, bodies > 40 ? 9 : bodies > 12 ? 28 : 40, 170);
}

/** Part of the way from where it was to where the tick leaves it. */
export function whereabouts(figure: Figure, time: number): { point: Point; facing: number } {
  const part = clamp(time - figure.movedAt + 1, 0, 1);
  const [from, to] = [pointOf(figure.before.at), pointOf(figure.at)];
  const between = (axis: keyof Point): number => to[axis] + (from[axis] - to[axis]) * (1 - part);
  const turn = wrapped(radians(figure.before.yaw - figure.yaw));
  return {
    point: { x: between("x"), y: between("y"), z: between("z") },
    facing: radians(figure.yaw) + turn * (1 - part),
  };
}

export function actorOf(figure: Figure, time: number, camera: Camera, size: number): Actor {
  const { point, facing } = whereabouts(figure, time);
  const feet = camera.project(point);
  const walks =
    time <= figure.movedAt && figure.at.some((units, i) => units !== figure.before.at[i]);
  const flare = isDead(figure) ? undefined : flareOf(figure);
  const expression = figure.shown.get("expression");
  return {
    figure,
    point,
    facing,
    feet,
    flare,
    head: { x: feet.x, y: feet.y - size * (isAnimal(figure) ? 0.35 : HEAD_HEIGHT) },
    hidden: camera.hides(point),
    posture: {
      heading: facing + camera.azimuth,
      stride: walks ? Math.sin(time * 2.4 + figure.id) : 0,
      face: faceOf(expression === undefined ? flare?.emotion : String(expression)),
    },
  };
}

/** Bodies pass through each other. On the screen they step aside, so that each face shows. */
export function makeRoom(actors: Actor[], size: number): void {
  const shifts = actors.map(({ feet, figure, hidden }) => {
    let shift = 0;
    for (const other of actors) {
      const [across, along] = [feet.x - other.feet.x, feet.y - other.feet.y].map((d) => d / size);
      const overlap =
        clamp(1 - Math.abs(across) / 1.1, 0, 1) * clamp(2.4 - 2 * Math.abs(along), 0, 1);
      // By seat when they are in line, and by position otherwise, so that nobody jumps across.
      const side = clamp(across * 5 + Math.sign(figure.id - other.figure.id), -1, 1);
      if (hidden === other.hidden) shift += side * overlap * size * 0.36;
    }
    return clamp(shift, -size, size);
  });
  actors.forEach(({ feet, head }, i) => (head.x = feet.x += shifts[i]));
}

/** Lets those who speak move their lips, and those who do something act it out. */
export function direct(actors: Map<string, Actor>, entries: Entry[], time: number): void {
  const face = (actor: Actor, other: Actor): void => {
    actor.posture.heading = other.feet.x < actor.feet.x ? Math.PI - 0.3 : 0.3;
  };
  for (const entry of entries) {
    const age = time - entry.tick + 1;
    const [doer, other] = [actors.get(entry.from), actors.get(entry.to[0])];
    if (!doer || age > GESTURE_TICKS) continue;
    if (entry.kind === "talk") doer.posture.talks = age < 5 && Math.sin(age * 5) > 0;
    if (!isDeed(entry)) continue;
    Object.assign(doer.posture, doing(entry, age));
    if (!other) continue;
    face(doer, other);
    if (entry.lostBy.length + entry.unheardBy.length > 0) continue;
    face(other, doer);
    Object.assign(other.posture, undergoing(entry, age));
  }
}

/** A ring on the floor, with a point that shows where it faces. A body cannot hide its team. */
export function drawFooting(
  pen: Pen,
  camera: Camera,
  actor: Actor,
  size: number,
  selected: boolean,
  team?: Team,
): void {
  const { feet, facing, figure } = actor;
  pen.save();
  pen.translate(feet.x, feet.y);
  pen.scale(size, size * 0.55);
  finish(oval(pen, 0, 0, team ? 0.33 : 0.27), team ? `${team.colour}b0` : "#2b283330");
  if (selected) {
    finish(oval(pen, 0, 0, 0.4), "#fffdf866");
    pen.strokeStyle = colourOf(figure);
    pen.lineWidth = 0.06;
    pen.stroke();
  }
  pen.rotate(facing + camera.azimuth);
  finish(polygon(pen, 0.62, 0, 0.4, -0.15, 0.4, 0.15), colourOf(figure));
  pen.restore();
}

function drawGlow(pen: Pen, { head }: Actor, flare: Flare, size: number): void {
  pen.save();
  for (const part of [1, 0.8, 0.6]) {
    pen.globalAlpha = 0.16;
    finish(oval(pen, head.x, head.y, size * (0.24 + 0.42 * flare.size * part)), flare.colour);
  }
  pen.restore();
}

/** The flares circle the head: `side` is -1 for those behind it, and 1 for those in front. */
function drawFlares(
  pen: Pen,
  actor: Actor,
  flare: Flare,
  size: number,
  time: number,
  side: number,
): void {
  for (let i = 0; i < 3; i++) {
    const angle = time * 0.35 + (i * TURN) / 3 + actor.figure.id;
    if (Math.sin(angle) * side < 0) continue;
    const x = actor.head.x + Math.cos(angle) * size * (0.3 + 0.14 * flare.size);
    const y = actor.head.y + size * (Math.sin(angle) * 0.07 - 0.3);
    const radius = size * (0.045 + 0.11 * flare.size) * (1 + 0.15 * Math.sin(angle));
    drawShape(pen, flare.glyph, flare.colour, x, y, radius, flare.colour === "black" ? PAPER : INK);
  }
}

export function drawActor(
  pen: Pen,
  actor: Actor,
  size: number,
  time: number,
  carried: string[],
): void {
  const { figure, feet, flare, posture } = actor;
  if (size < LEAST_DRAWN_IN_FULL) {
    finish(oval(pen, feet.x, feet.y - size * 0.2, size * 0.3), colourOf(figure), 1);
    if (carried.length > 0) drawItem(pen, carried[0], feet.x + size * 0.35, feet.y, size * 0.9);
    if (flare)
      drawShape(
        pen,
        flare.glyph,
        flare.colour,
        feet.x,
        feet.y - size * 0.8,
        size * 0.4 * flare.size,
      );
    return;
  }
  if (flare && !actor.hidden) drawGlow(pen, actor, flare, size);
  if (flare) drawFlares(pen, actor, flare, size, time, -1);
  pen.save();
  pen.translate(feet.x, feet.y);
  pen.scale(size, size);
  if (isDead(figure)) {
    pen.translate(0.45, -0.1);
    pen.rotate(-TURN / 4);
    pen.globalAlpha *= 0.6;
  }
  drawBody(pen, figure, posture);
  const hand = Math.cos(posture.heading) < 0 ? 1 : -1;
  pen.scale(hand, 1);
  carried.slice(0, MOST_SHOWN_CARRIED).forEach((kind, i) => {
    // A flag is held high, so that its carrier stands out.
    if (shapeOfItem(kind) === "flag") drawItem(pen, kind, 0.42 + 0.1 * i, -0.2, 0.95);
    else drawItem(pen, kind, 0.27 + 0.05 * (i % 2), -0.14 - 0.15 * i, 0.42);
  });
  pen.restore();
  if (flare) drawFlares(pen, actor, flare, size, time, 1);
}
