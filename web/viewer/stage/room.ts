import { clamp } from "../model/numbers";
import type { Spot } from "./camera";
import { sharedArea, type Box } from "./paint";

/** Pixels that words keep from the canvas's edge. */
const MARGIN = 4;
const DIRECTIONS = 12;
/** Pixels from a spot to the box, nearest first. */
const DISTANCES = [0, 18, 40, 66, 96, 130, 170];

/** What fills the canvas in one picture, and so where words may go. */
export class Room {
  readonly bodies: Box[] = [];
  readonly names: Box[] = [];

  /** `closed` is what nothing may overlap: the page's buttons and boards, and then each bubble. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly closed: Box[],
  ) {}

  /** The nearest box of that size that is wholly on the canvas. */
  inView(box: Box): Box {
    const x = clamp(box.x, MARGIN, this.width - box.width - MARGIN);
    const y = clamp(box.y, MARGIN, this.height - box.height - MARGIN);
    return { ...box, x, y };
  }

  /** Boxes of that size round a spot, at least `gap` away, with the cost of each: above and near is cheapest. */
  *around(
    { x, y }: Spot,
    gap: number,
    { width, height }: Omit<Box, "x" | "y">,
  ): Generator<[Box, number]> {
    for (const distance of DISTANCES) {
      for (let i = 0; i < DIRECTIONS; i++) {
        const angle = (i / DIRECTIONS) * 2 * Math.PI;
        const [right, down] = [Math.sin(angle), -Math.cos(angle)];
        const left = x + right * (width / 2 + gap + distance) - width / 2;
        const top = y + down * (height / 2 + gap + distance) - height / 2;
        yield [this.inView({ x: left, y: top, width, height }), distance + 12 * (1 + down)];
      }
    }
  }

  /** The box that is cheapest once what it would cover is counted. Nothing if all are closed. */
  best(choices: Iterable<[Box, cost: number]>): Box | undefined {
    let best: { box?: Box; cost: number } = { cost: Infinity };
    for (const [box, own] of choices) {
      if (own >= best.cost || sharedArea(box, this.closed) > 0) continue;
      const cost = own + sharedArea(box, this.names) * 0.6 + sharedArea(box, this.bodies) * 0.3;
      if (cost < best.cost) best = { box, cost };
    }
    return best.box;
  }
}
