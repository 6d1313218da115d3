// What a deed looks like: how the doer moves, and what flies to the one it is done to.
import { TICKS_PER_SECOND } from "../model/data";
import { lookOf } from "../model/looks";
import { clamp } from "../model/numbers";
import type { Entry } from "../model/story";
import type { Spot } from "./camera";
import type { Posture } from "./figures";
import { drawShape, type Pen, type Shape } from "./paint";
import { drawThing } from "./things";

export const GESTURE_TICKS = 2.5 * TICKS_PER_SECOND;

interface Gesture {
  /** At its height. `beat` swings from -1 to 1. */
  posture: (beat: number) => Partial<Posture>;
  flies?: [Shape, colour: string];
  /** It lands with a bang, and the other reels. */
  strikes?: boolean;
}

const PINK = "#ff7aa2";
const GOLD = "#ffd23f";
const kind: Gesture = {
  posture: () => ({ lean: 0.22, arm: 1.7, face: "glad" }),
  flies: ["sparkle", GOLD],
};
const hostile: Gesture = {
  posture: (beat) => ({ lean: 0.15, arm: 2.1 + 0.3 * beat, face: "angry", talks: true }),
  flies: ["bolt", "#e5383b"],
};
const plain: Gesture = {
  posture: (beat) => ({ arm: 1.9 + 0.2 * beat }),
  flies: ["dot", "#fffdf8"],
};

const GESTURES = new Map<string, Gesture>(
  Object.entries({
    lean_in: { posture: () => ({ lean: 0.4, leg: -0.9, face: "glad" }), flies: ["heart", PINK] },
    hug: {
      posture: () => ({ lean: 0.25, arm: 1.6, otherArm: 1.9, face: "glad" }),
      flies: ["heart", "#e5383b"],
    },
    pet: {
      posture: (beat) => ({ lean: 0.4, crouch: 1, arm: 1 + 0.3 * beat, face: "glad" }),
      flies: ["heart", PINK],
    },
    swipe: {
      posture: (beat) => ({ lean: 0.25, arm: 2 + 0.8 * beat, face: "angry" }),
      strikes: true,
    },
    kick: {
      posture: (beat) => ({ lean: -0.25, leg: 1.2 + 0.4 * beat, face: "angry" }),
      strikes: true,
    },
    lunge: {
      posture: (beat) => ({ lean: 0.4 + 0.2 * beat, face: "angry", talks: beat > 0 }),
      strikes: true,
    },
    wave: { posture: (beat) => ({ arm: 2.4 + 0.35 * beat }) },
    turn_away: {
      posture: () => ({ lean: -0.25, arm: 1.6, face: "angry" }),
      flies: ["cloud", "#6c6775"],
    },
    hand_over: { posture: () => ({ lean: 0.2, arm: 1.5, face: "glad" }) },
    stoop: { posture: () => ({ lean: 0.55, crouch: 1, arm: 0.5 }) },
  } satisfies Record<string, Gesture>),
);

export const isDeed = ({ kind }: Entry): boolean => kind === "action" || kind === "item";

function gestureOf({ subject, tone, kind: deed }: Entry): Gesture {
  const usual = deed === "item" ? (subject === "give" ? "hand_over" : "stoop") : "";
  return GESTURES.get(lookOf("actions", subject) ?? usual) ?? { kind, hostile, plain }[tone];
}

/** From 0 to 1 and back. It is at its height from the deed's own tick, for those who step. */
const envelope = (age: number): number => clamp(Math.min(age, (GESTURE_TICKS - age) / 2), 0, 1);

/** `age` is in ticks. */
export function doing(entry: Entry, age: number): Partial<Posture> {
  const posture = gestureOf(entry).posture(Math.sin(age * 2.6));
  for (const part of ["lean", "crouch", "arm", "otherArm", "leg"] as const) {
    if (posture[part]) posture[part] *= envelope(age);
  }
  return posture;
}

export function undergoing(entry: Entry, age: number): Partial<Posture> {
  return gestureOf(entry).strikes ? { lean: -0.35 * envelope(age), face: "afraid" } : {};
}

/** Between two heads on the screen, for bodies of that size. Nothing flies if the other is not in view. */
export function drawDeed(
  pen: Pen,
  entry: Entry,
  age: number,
  from: Spot,
  to: Spot | undefined,
  size: number,
): void {
  if (!to) return;
  const along = (part: number): [number, number] => [
    from.x + (to.x - from.x) * part,
    from.y + (to.y - from.y) * part - Math.sin(part * Math.PI) * size * 0.45,
  ];
  const { flies, strikes } = gestureOf(entry);
  const strength = envelope(age);
  if (entry.item && entry.subject === "give" && age < 5) {
    drawThing(pen, "items", entry.item.kind, ...along(age / 5), size * 0.55);
  }
  if (strikes) {
    const [x, y] = [to.x + Math.sign(from.x - to.x) * size * 0.25, to.y];
    const radius = size * (0.24 + 0.04 * Math.sin(age * 4)) * strength;
    drawShape(pen, "burst", GOLD, x, y, radius);
    drawShape(pen, "burst", "#e5383b", x, y, radius / 2, "#e5383b");
  }
  for (let i = 0; flies && i < 3; i++) {
    const part = (age / 7 + i / 3) % 1;
    drawShape(
      pen,
      ...flies,
      ...along(part),
      size * (0.05 + 0.1 * Math.sin(part * Math.PI)) * strength,
    );
  }
}
