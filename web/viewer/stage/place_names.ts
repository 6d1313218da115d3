// The names of places, written on the ground where nobody stands.
import type { Place } from "../model/data";
import { shortened, spaced } from "../model/text";
import type { Camera } from "./camera";
import { font, label, sharedArea, TURN, type Box, type Pen } from "./paint";

/** The part of a name that bodies may hide before it looks for another spot. */
const MOST_HIDDEN = 0.25;

export class PlaceNames {
  /** Which of its spots each had in the last picture. */
  private readonly spots = new Map<Place, number>();

  constructor(private readonly places: Place[]) {}

  forget(): void {
    this.spots.clear();
  }

  /** A name is left out if it has no room, would be cut off, or would come near another or what is `covered`. */
  draw(pen: Pen, camera: Camera, covered: Box[], cast: Box[]): void {
    const pixels = Math.min(8.5 + camera.scale / 8, 15);
    const taken = [...covered];
    pen.save();
    Object.assign(pen, { font: font(pixels, 650), letterSpacing: "1px", globalAlpha: 0.8 });
    for (const place of this.places) {
      const { name, from, to } = place;
      if (camera.floor < from[2] || camera.floor > to[2]) continue;
      const [width, depth] = [to[0] - from[0] + 1, to[1] - from[1] + 1];
      const text = spaced(shortened(name, 28)).toUpperCase();
      const upright = depth > 2 * width && !camera.solid;
      const longest = ((upright ? depth : width) + 2) * camera.scale;
      const lines = pen.measureText(text).width > longest ? text.split(" ") : [text];
      const length = Math.max(...lines.map((line) => pen.measureText(line).width));
      const thickness = lines.length * pixels * 1.2;
      if (length > longest || thickness > (upright ? width : depth) * camera.scale * 0.8) continue;
      const [wide, tall] = upright ? [thickness, length] : [length, thickness];
      // At its head or its foot, in the middle or at an end, and last outside it.
      const rows = upright || depth < 3 ? [depth / 2] : [0.6, depth - 0.6];
      const aside = Math.max((width - wide / camera.scale) / 2 - 0.4, 0);
      const beyond = (width + wide / camera.scale) / 2 + 1;
      const outside = [
        [0, depth + 0.8],
        [-beyond, depth - 0.6],
        [beyond, depth - 0.6],
      ];
      const boxes = [0, -aside, aside]
        .flatMap((east) => rows.map((south) => [east, south]))
        .concat(outside)
        .map(([east, south]) => ({
          x: from[0] + width / 2 + east,
          y: from[1] + south,
          z: camera.floor,
        }))
        .map((point) => camera.project(point))
        .map(({ x, y }) => ({ x: x - wide / 2, y: y - tall / 2, width: wide, height: tall }));
      // With less than this gap between them, two names would read as one.
      const withGap = (box: Box): Box => ({
        ...box,
        x: box.x - 1.5 * pixels,
        width: wide + 3 * pixels,
      });
      const hidden = boxes.map((box) =>
        camera.shows(box) &&
        camera.shows({ x: box.x + wide, y: box.y + tall }) &&
        sharedArea(withGap(box), taken) === 0
          ? sharedArea(box, cast) / (wide * tall)
          : Infinity,
      );
      if (hidden.slice(0, -outside.length).every((part) => part === Infinity)) continue;
      const chosen = this.choose(place, hidden);
      taken.push(withGap(boxes[chosen]));
      pen.save();
      pen.translate(boxes[chosen].x + wide / 2, boxes[chosen].y + tall / 2);
      if (upright) pen.rotate(-TURN / 4);
      lines.forEach((line, i) =>
        label(pen, line, 0, (i + 0.5) * pixels * 1.2 - thickness / 2, "#6b6252"),
      );
      pen.restore();
    }
    pen.restore();
  }

  /** By how much of each spot is hidden. The earlier ones are better. */
  private choose(place: Place, hidden: number[]): number {
    const last = this.spots.get(place) ?? 0;
    const least = Math.min(...hidden);
    const chosen =
      hidden[last] <= least + MOST_HIDDEN
        ? last
        : hidden.findIndex((part) => part <= least + MOST_HIDDEN / 2);
    this.spots.set(place, chosen);
    return chosen;
  }
}
