// The words over the map: names, speech bubbles and expressions, placed clear of each other.
import { TICKS_PER_SECOND } from "../model/data";
import { faceOf } from "../model/mind";
import { clamp } from "../model/numbers";
import type { Entry } from "../model/story";
import { shortened, spaced } from "../model/text";
import type { Actor } from "./actors";
import type { Camera } from "./camera";
import { colourOf, drawFace } from "./figures";
import { isDeed } from "./gestures";
import {
  ALARM,
  finish,
  font,
  INK,
  label,
  oval,
  PAPER,
  polygon,
  shade,
  stroke,
  overlap,
  type Box,
  type Pen,
} from "./paint";

export const BUBBLE_TICKS = 4 * TICKS_PER_SECOND;
const MOST_BUBBLES = 24;
const MOST_LINES = 4;
/** Of the names that find no room in one spot. More would stand too far from their bodies. */
const MOST_STACKED = 3;

interface Bubble {
  opacity: number;
  drawThread(): void;
  drawWords(): void;
}

export interface NameTag {
  actor: Actor;
  text: string;
  colour: string;
  /** Such as "dead", or nothing. */
  condition: string;
  /** It shows however crowded the spot is. */
  essential: boolean;
}

/** Each joins the first group whose first member is within so many pixels. */
function throngsOf(tags: NameTag[], reach: number): NameTag[][] {
  const throngs: NameTag[][] = [];
  for (const tag of tags) {
    const { x, y } = tag.actor.feet;
    const near = throngs.find(
      ([{ actor }]) => Math.hypot(actor.feet.x - x, actor.feet.y - y) < reach,
    );
    if (near) near.push(tag);
    else throngs.push([tag]);
  }
  return throngs;
}

function wrap(pen: Pen, text: string, width: number): string[] {
  const lines = [""];
  for (const word of shortened(text, 160).match(/\S{1,18}/gu) ?? []) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && pen.measureText(longer).width > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  if (lines.length > MOST_LINES) lines[MOST_LINES - 1] += "…";
  return lines.slice(0, MOST_LINES);
}

/** Draws the captions of one picture. */
export class Captions {
  private readonly taken: Box[] = [];
  private readonly pixels: number;

  constructor(
    private readonly pen: Pen,
    private readonly camera: Camera,
    private readonly size: number,
    private readonly cast: Actor[],
  ) {
    this.pixels = clamp(Math.round(size / 14 + camera.height / 85), 12, 22);
    for (const { feet, head, hidden } of cast.length <= MOST_BUBBLES ? cast : []) {
      const y = head.y - size * 0.3;
      if (!hidden)
        this.taken.push({ x: feet.x - size / 4, y, width: size / 2, height: feet.y - y });
    }
  }

  /** Where many names find no room, one tag counts them. */
  names(tags: NameTag[]): void {
    const crowdedOut: NameTag[] = [];
    for (const tag of tags.toSorted((a, b) => Number(b.essential) - Number(a.essential))) {
      if (!this.name(tag, tag.essential)) crowdedOut.push(tag);
    }
    for (const throng of throngsOf(crowdedOut, 3 * this.size)) {
      if (throng.length > MOST_STACKED) this.count(throng);
      else for (const tag of throng) this.name(tag, true);
    }
  }

  /** False if there is no room next to the body. With `insists`, it then goes further down. */
  private name({ actor, text, colour }: NameTag, insists: boolean): boolean {
    const { pen, size } = this;
    const pixels = this.pixels - 1;
    const { feet, flare } = actor;
    const mood = flare && size >= 36 ? spaced(shortened(flare.emotion, 20)) : "";
    const { width, height } = this.tagSize(text);
    const aside = this.sideOf(actor) * Math.max(width / 2 + 2 - size * 0.36, 0);
    // Behind someone else, its name goes beside it.
    const spots = [
      [aside - width / 2, size * 0.14],
      [size * 0.35, -height],
      [-size * 0.35 - width, -height],
    ].map(([right, down]) => ({
      x: this.inView(feet.x + right, width),
      y: feet.y + down,
      width,
      height: height + (mood ? pixels : 0),
    }));
    const clear = spots.find((box) => !this.taken.some((other) => overlap(box, other)));
    if (!clear && !insists) return false;
    const { x, y } = this.place(clear ?? spots[0], 1);
    this.drawTag(text, shade(colour, -0.25), { x, y, width, height });
    pen.font = font(pixels - 1);
    if (mood) label(pen, mood, x + width / 2, y + height + pixels * 0.55);
    return true;
  }

  private count(throng: NameTag[]): void {
    const counts = new Map<string, number>();
    for (const { condition } of throng) counts.set(condition, (counts.get(condition) ?? 0) + 1);
    const text = [...counts]
      .map(([condition, count]) => `+${count} ${shortened(condition, 16) || "more"}`)
      .join(" ");
    const { width, height } = this.tagSize(text);
    const feet = throng.map(({ actor }) => actor.feet);
    const middle = feet.reduce((sum, { x }) => sum + x, 0) / feet.length;
    const x = this.inView(middle - width / 2, width);
    const y = Math.max(...feet.map((spot) => spot.y)) + this.size * 0.14;
    this.drawTag(text, INK, this.place({ x, y, width, height }, 1));
  }

  /** It leaves the pen with a tag's font. */
  private tagSize(text: string): { width: number; height: number } {
    const pixels = this.pixels - 1;
    this.pen.font = font(pixels, 700);
    return { width: this.pen.measureText(text).width + pixels, height: pixels * 1.5 };
  }

  private drawTag(text: string, colour: string, { x, y, width, height }: Box): void {
    this.pen.beginPath();
    this.pen.roundRect(x, y, width, height, height / 2);
    finish(this.pen, colour);
    this.write([text], PAPER, x + width / 2, y + height / 2);
  }

  /** The nearest left edge from which something so wide is not cut off. */
  private inView(left: number, width: number): number {
    return clamp(left, 4, this.camera.width - width - 4);
  }

  /** What anyone can read in its face, the larger the stronger. */
  expression({ figure, head }: Actor): void {
    const shown = figure.shown.get("expression");
    if (shown === undefined) return;
    const { pen, size } = this;
    const strength = clamp(Number(figure.shown.get("expression.intensity") ?? 0.5) || 0, 0, 1);
    const radius = Math.max(size, 30) * (0.13 + 0.2 * strength);
    const [x, y] = [head.x + size * 0.42 + radius, head.y - size * 0.15 - radius];
    finish(oval(pen, head.x + size * 0.33, head.y - size * 0.1, size * 0.04), PAPER, 1);
    const face = faceOf(String(shown));
    const colour = {
      calm: PAPER,
      glad: "#ffe37a",
      sad: "#b5d3f5",
      angry: "#ffab9b",
      afraid: "#c4e3c0",
    }[face];
    finish(oval(pen, x, y, radius), colour, 1.2);
    pen.save();
    pen.translate(x, y - radius * 0.12);
    pen.scale(radius, radius);
    drawFace(pen, face);
    pen.restore();
    pen.font = font(11);
    if (face === "calm" || size >= 36)
      label(pen, spaced(shortened(String(shown), 16)), x, y - radius - 7);
  }

  /** Each one's latest line and latest deed. */
  bubbles(actors: Map<string, Actor>, entries: Entry[], time: number): void {
    const latest = new Map<string, Entry>();
    for (const entry of entries) {
      const told = !["presence", "failed", "event", "cue"].includes(entry.kind);
      if (told && actors.has(entry.from)) latest.set(`${isDeed(entry)} ${entry.from}`, entry);
    }
    const shown = [...latest.values()].sort((a, b) => a.tick - b.tick).slice(-MOST_BUBBLES);
    const placed = shown.map((entry) => this.bubble(actors.get(entry.from)!, entry, time));
    // Threads go first, so that none runs across another bubble's words.
    for (const part of ["drawThread", "drawWords"] as const) {
      for (const bubble of placed) {
        this.pen.globalAlpha = bubble.opacity;
        bubble[part]();
      }
    }
    this.pen.globalAlpha = 1;
  }

  private bubble(actor: Actor, entry: Entry, time: number): Bubble {
    const { pen, pixels, size } = this;
    const answers: Partial<Record<Entry["kind"], string>> = {
      accepted: "✓ Yes!",
      rejected: "✗ No.",
    };
    const told = isDeed(entry) || entry.kind === "proposal";
    const lettering = `${told ? "italic " : ""}${font(pixels, entry.kind === "talk" ? 500 : 650)}`;
    pen.font = lettering;
    const lines = wrap(pen, answers[entry.kind] ?? entry.text, pixels * 12);
    const lost = entry.lostBy.length > 0;
    if (lost) lines.push("✗ lost");
    const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + pixels * 1.3;
    const height = pixels * (lines.length * 1.25 + 0.65);
    const tip = { x: actor.head.x, y: actor.head.y - size * 0.45 };
    const aside = this.sideOf(actor) * Math.max(width / 2 + 3 - size * 0.36, 0);
    const left = this.inView(tip.x - width / 2 + aside, width);
    const wanted = { x: left, y: tip.y - height - 9, width, height };
    // Over the head of someone who stands behind, it would seem to be theirs.
    const behind = this.cast.some(
      ({ head, hidden }) =>
        !hidden &&
        head.y < tip.y &&
        overlap(wanted, { x: head.x, y: head.y, width: 1, height: size * 0.6 }),
    );
    const beside = { ...wanted, x: tip.x + size * 0.45, y: actor.head.y - height / 2 };
    const { x, y } = behind ? this.place(beside, 1) : this.place(wanted, -1);
    const tint = {
      kind: "#ffe3ec",
      hostile: "#ffd9d2",
      plain: entry.kind === "proposal" ? "#fff1bf" : PAPER,
    }[entry.tone];

    const edge = lost ? ALARM : shade(colourOf(actor.figure), -0.15);
    const drawThread = (): void => {
      const root = clamp(tip.x, x + 14, x + width - 14);
      const above = y + height < tip.y;
      if (above) stroke(pen, edge, 1.5, root, y + height, tip.x, tip.y);
      else if (behind) stroke(pen, edge, 1.5, x, y + height / 2, tip.x + size * 0.25, actor.head.y);
      if (!told && above)
        finish(
          polygon(pen, root - 6, y + height, root + 6, y + height, root, y + height + 8),
          edge,
        );
    };
    const drawWords = (): void => {
      pen.beginPath();
      pen.roundRect(x, y, width, height, told ? 5 : pixels * 0.8);
      finish(pen, tint);
      pen.setLineDash(lost ? [5, 4] : []);
      pen.strokeStyle = edge;
      pen.lineWidth = 1.6;
      pen.stroke();
      pen.setLineDash([]);
      pen.font = lettering;
      this.write(lines, lost ? ALARM : INK, x + width / 2, y + pixels * 0.98);
    };
    const age = time - entry.tick + 1;
    const opacity = clamp(Math.min(age * 2, (BUBBLE_TICKS - age) / 2), 0, 1);
    return { opacity, drawThread, drawWords };
  }

  /** -1 or 1 for the left or the right one of a group, whose captions lean outwards. */
  private sideOf({ feet }: Actor): number {
    const near = this.cast.filter(
      (other) => Math.hypot(other.feet.x - feet.x, other.feet.y - feet.y) < 1.8 * this.size,
    );
    const anyone = (way: number): number =>
      Number(near.some((other) => (other.feet.x - feet.x) * way > 0));
    return anyone(-1) - anyone(1);
  }

  private write(lines: string[], colour: string, x: number, y: number): void {
    Object.assign(this.pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
    lines.forEach((line, i) => this.pen.fillText(line, x, y + i * this.pixels * 1.25));
  }

  /** Moves it down (1) or up (-1) until it is clear of those placed before. */
  private place(box: Box, way: number): Box {
    for (;;) {
      const other = this.taken.find((taken) => overlap(box, taken));
      if (!other) break;
      box.y = way > 0 ? other.y + other.height + 2 : other.y - box.height - 5;
    }
    // With no room above, it goes below the names.
    if (way < 0 && box.y < 0)
      return this.place({ ...box, y: box.y + box.height + 2 * this.size }, 1);
    this.taken.push(box);
    return box;
  }
}
