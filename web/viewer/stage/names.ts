// The name tags. Each stays where it was for as long as it can, so that none flickers.
import { shortened } from "../model/text";
import type { Actor } from "./actors";
import type { Glide } from "./glide";
import {
  finish,
  font,
  INK,
  label,
  PAPER,
  shade,
  sharedArea,
  stroke,
  write,
  type Box,
  type Pen,
} from "./paint";
import type { Room } from "./room";

export interface NameTag {
  actor: Actor;
  text: string;
  colour: string;
  /** Such as "dead", or nothing. */
  condition: string;
  /** The word under the name, or nothing. */
  emotion: string;
  /** The selected character's or the player's, which shows however crowded the spot is. */
  essential: boolean;
}

/** Of the names that find no room in one spot. More are counted on one tag. */
const MOST_DISPLACED = 2;
/** Pixels of room that a name needs to spare before it goes back under its body. */
const SPARE = 3;

const padded = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/** Each joins the first group whose first member is within so many pixels. */
function groupsOf(tags: NameTag[], reach: number): NameTag[][] {
  const groups: NameTag[][] = [];
  for (const tag of tags) {
    const { x, y } = tag.actor.feet;
    const near = groups.find(
      ([{ actor }]) => Math.hypot(actor.feet.x - x, actor.feet.y - y) < reach,
    );
    if (near) near.push(tag);
    else groups.push([tag]);
  }
  return groups;
}

/** Such as "+3 dead +2 more". */
function countOf(group: NameTag[]): string {
  const counts = new Map<string, number>();
  for (const { condition } of group) counts.set(condition, (counts.get(condition) ?? 0) + 1);
  return [...counts]
    .map(([condition, count]) => `+${count} ${shortened(condition, 16) || "more"}`)
    .join(" ");
}

export class Names {
  /** The size of the letters. */
  pixels = 12;
  private placed: [NameTag, Box, displaced?: boolean][] = [];
  /** Which of its spots each name had in the last picture. */
  private spots = new Map<string, number>();

  constructor(
    private readonly pen: Pen,
    private readonly glide: Glide,
  ) {}

  forget(): void {
    this.spots.clear();
  }

  sizeOf({ text, emotion }: Pick<NameTag, "text" | "emotion">): Omit<Box, "x" | "y"> {
    const { pen, pixels } = this;
    pen.font = font(pixels, 700);
    const width = pen.measureText(text).width + pixels * 0.9;
    pen.font = font(pixels - 1);
    return {
      width: Math.max(width, pen.measureText(emotion).width),
      height: pixels * (emotion ? 2.45 : 1.4),
    };
  }

  /** `size` is a body's height. */
  place(tags: NameTag[], room: Room, size: number): void {
    const before = this.spots;
    const priority = ({ essential, actor }: NameTag): number =>
      2 * Number(essential) + Number(before.get(actor.figure.name) === 0);
    const crowdedOut: NameTag[] = [];
    this.spots = new Map();
    this.placed = [];
    for (const tag of tags.toSorted((a, b) => priority(b) - priority(a))) {
      const { name } = tag.actor.figure;
      const boxes = this.boxesFor(tag, size).map((box) => room.inView(box));
      const chosen = this.choose(boxes, before.get(name), room);
      if (chosen < 0) {
        if (tag.essential) this.displace(tag, room, size);
        else crowdedOut.push(tag);
        continue;
      }
      this.spots.set(name, chosen);
      this.take(tag, boxes[chosen], room);
    }
    for (const group of groupsOf(crowdedOut, 3 * size)) {
      const counted = { ...group[0], text: countOf(group), colour: INK, emotion: "" };
      for (const tag of group.length > MOST_DISPLACED ? [counted] : group)
        this.displace(tag, room, size);
    }
  }

  draw(): void {
    const { pen, pixels } = this;
    for (const [{ actor, colour }, { x, y, width }, displaced] of this.placed)
      if (displaced)
        stroke(pen, colour, 1.5, x + width / 2, y + pixels * 0.7, actor.feet.x, actor.feet.y);
    for (const [{ text, colour, emotion, essential }, box] of this.placed) {
      const { width, height } = this.sizeOf({ text, emotion: "" });
      const middle = box.x + box.width / 2;
      if (emotion) label(pen, emotion, middle, box.y + height + pixels * 0.55);
      pen.beginPath();
      pen.roundRect(middle - width / 2, box.y, width, height, height / 2);
      if (essential) Object.assign(pen, { strokeStyle: PAPER, lineWidth: 4 }).stroke();
      finish(pen, shade(colour, -0.25));
      pen.font = font(pixels, 700);
      write(pen, text, middle, box.y + height / 2 + 0.5, PAPER);
    }
  }

  /** Under the body, under it but to a side, and beside it. */
  private boxesFor(tag: NameTag, size: number): Box[] {
    const { width, height } = this.sizeOf(tag);
    const [below, beside] = [size * 0.1, -size * 0.2 - height / 2];
    return [
      [-width / 2, below],
      [size * 0.3 - width, below],
      [-size * 0.3, below],
      [size * 0.33, beside],
      [-size * 0.33 - width, beside],
    ].map(([right, down]) => ({
      x: tag.actor.feet.x + right,
      y: tag.actor.feet.y + down,
      width,
      height,
    }));
  }

  /** The index of the box to take, or -1. */
  private choose(boxes: Box[], last: number | undefined, room: Room): number {
    const isFree = (box: Box): boolean =>
      sharedArea(box, room.names) + sharedArea(box, room.closed) === 0;
    const hides = (box: Box, part: number): boolean =>
      sharedArea(box, room.bodies) > part * box.width * box.height;
    if (isFree(padded(boxes[0], last ? SPARE : 0)) && !hides(boxes[0], 0.2)) return 0;
    if (last !== undefined && isFree(boxes[last]) && !hides(boxes[last], 0.5)) return last;
    const clear = boxes.findIndex((box) => isFree(box) && !hides(box, 0.2));
    return clear >= 0 ? clear : boxes.findIndex(isFree);
  }

  /** Further off, on a thread. */
  private displace(tag: NameTag, room: Room, size: number): void {
    const free = [...room.around(tag.actor.feet, size * 0.2, this.sizeOf(tag))].filter(
      ([box]) => sharedArea(box, room.names) === 0,
    );
    const box = room.best(free);
    if (box) this.take(tag, box, room, true);
  }

  private take(tag: NameTag, box: Box, room: Room, displaced = false): void {
    const { feet, figure } = tag.actor;
    room.names.push(box);
    const { x, y } = this.glide.towards(`name ${figure.name}`, {
      x: box.x - feet.x,
      y: box.y - feet.y,
    });
    this.placed.push([tag, room.inView({ ...box, x: feet.x + x, y: feet.y + y }), displaced]);
  }
}
