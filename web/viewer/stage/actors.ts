// The cast on the screen at one instant: where each stands, and how it holds itself.
import type { Team } from "../model/data";
import { faceOf, flareOf, type Flare } from "../model/mind";
import { clamp } from "../model/numbers";
import type { Figure } from "../model/scene";
import type { Entry } from "../model/story";
import { pointOf, radians, wrapped, type Point } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Camera, Spot } from "./camera";
import { colourOf, drawBody, drawFace, HEAD_HEIGHT, isAnimal, type Posture } from "./figures";
import { doing, GESTURE_TICKS, isDeed, undergoing } from "./gestures";
import { drawLabel } from "./overlays";
import { drawShape, finish, font, INK, oval, PAPER, polygon, TURN, type Pen } from "./paint";
import { drawThing, shapeOf } from "./things";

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

/** Pixels of height, from which its emotion is also given in a word. */
export const LEAST_WITH_WORDS = 36;

const MOST_SHOWN_CARRIED = 5;

const FACE_COLOURS = {
  calm: PAPER,
  glad: "#ffe37a",
  sad: "#b5d3f5",
  angry: "#ffab9b",
  afraid: "#c4e3c0",
};

const isDead = ({ shown }: Figure): boolean => shown.get("condition") === "dead";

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

function drawFlare(pen: Pen, camera: Camera, flare: Flare, spot: Spot, radius: number): void {
  const { x, y } = camera.inset(spot, radius * 1.3);
  drawShape(pen, flare.glyph, flare.colour, x, y, radius, flare.colour === "black" ? PAPER : INK);
}

/** The flares circle the head: `side` is -1 for those behind it, and 1 for those in front. */
function drawCirclingFlares(
  pen: Pen,
  camera: Camera,
  { head, flare, figure }: Actor,
  { size, time }: Detail,
  side: number,
): void {
  for (let i = 0; flare && i < 3; i++) {
    const angle = time * 0.35 + (i * TURN) / 3 + figure.id;
    if (Math.sin(angle) * side < 0) continue;
    const x = head.x + Math.cos(angle) * size * (0.3 + 0.14 * flare.size);
    const y = head.y + size * (Math.sin(angle) * 0.07 - 0.3);
    drawFlare(
      pen,
      camera,
      flare,
      { x, y },
      size * (0.045 + 0.11 * flare.size) * (1 + 0.15 * Math.sin(angle)),
    );
  }
}

interface Detail {
  size: number;
  time: number;
  /** Kinds of items. */
  carried: string[];
  /** Otherwise it has one flare, which stands still. */
  inFull: boolean;
}

export function drawActor(pen: Pen, camera: Camera, actor: Actor, detail: Detail): void {
  const { figure, feet, head, flare, posture } = actor;
  const { size, carried, inFull } = detail;
  if (size < LEAST_DRAWN_IN_FULL) {
    finish(oval(pen, feet.x, feet.y - size * 0.2, size * 0.3), colourOf(figure), 1);
    if (carried.length > 0)
      drawThing(pen, "items", carried[0], feet.x + size * 0.35, feet.y, size * 0.9);
    if (flare) drawFlare(pen, camera, flare, head, size * 0.4 * flare.size);
    return;
  }
  if (flare && inFull && !actor.hidden) drawGlow(pen, actor, flare, size);
  if (inFull) drawCirclingFlares(pen, camera, actor, detail, -1);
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
    if (shapeOf("items", kind) === "flag")
      drawThing(pen, "items", kind, 0.42 + 0.1 * i, -0.2, 0.95);
    else drawThing(pen, "items", kind, 0.29 + 0.05 * (i % 2), -0.12 - 0.15 * i, 0.46);
  });
  pen.restore();
  const temple = { x: head.x - size * 0.27, y: head.y - size * 0.2 };
  if (inFull) drawCirclingFlares(pen, camera, actor, detail, 1);
  else if (flare) drawFlare(pen, camera, flare, temple, size * (0.08 + 0.1 * flare.size));
}

/** What anyone can read in its face, the larger the stronger. */
export function drawExpression(
  pen: Pen,
  camera: Camera,
  { figure, head, flare }: Actor,
  size: number,
  named: boolean,
): void {
  const shown = figure.shown.get("expression");
  if (shown === undefined) return;
  const strength = clamp(Number(figure.shown.get("expression.intensity") ?? 0.5) || 0, 0, 1);
  const radius = Math.max(size, 30) * (0.13 + 0.2 * strength);
  const { x, y } = camera.inset(
    { x: head.x + size * 0.42 + radius, y: head.y - size * 0.15 - radius },
    radius + 1,
  );
  const face = faceOf(String(shown));
  finish(oval(pen, head.x + size * 0.33, head.y - size * 0.1, size * 0.04), PAPER, 1);
  finish(oval(pen, x, y, radius), FACE_COLOURS[face], 1.2);
  pen.save();
  pen.translate(x, y - radius * 0.12);
  pen.scale(radius, radius);
  drawFace(pen, face);
  pen.restore();
  pen.font = font(11);
  // A calm face stands for any word that has no face of its own.
  if (face === "calm" || (named && size >= LEAST_WITH_WORDS && shown !== flare?.emotion))
    drawLabel(pen, camera, spaced(shortened(String(shown), 16)), { x, y }, -radius - 7);
}
