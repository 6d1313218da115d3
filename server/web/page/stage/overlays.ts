// What lies on the floor: places, the rules' fields and marks, an agent's marks, and its sight.
import { shortened } from "../dom";
import { CELL, type Place, type Triple } from "../model/data";
import type { Figure, Point, Scene } from "../model/scene";
import { layerOf, pointOf, type Terrain } from "../model/terrain";
import { spaced } from "../model/vocabulary";
import type { Actor } from "./actors";
import type { Camera } from "./camera";
import { colourOf } from "./figures";
import {
  box,
  drawShape,
  finish,
  font,
  label,
  noise,
  oval,
  pick,
  shade,
  stroke,
  TURN,
  overlap,
  type Box,
  type Pen,
  type Shape,
} from "./paint";

const FIELD_COLOURS = new Map(
  Object.entries({ fire: "#f4511e", heat: "#ff9100", smoke: "#4a4752", water: "#2f8fd6" }),
);
const OTHER_COLOURS = ["#7b5cc4", "#1f9e89", "#b5793a", "#c2418f"];
const MARK_SHAPES = new Map<string, Shape>(
  Object.entries({ fire: "flame", bomb: "dot", alarm: "burst", explosion: "burst" } as const),
);

export const fieldColour = (name: string): string =>
  FIELD_COLOURS.get(name) ?? pick(OTHER_COLOURS, name);

/** A name that has no room, or would cover another, waits for a closer look. */
export function drawPlaces(pen: Pen, camera: Camera, places: Place[]): void {
  const pixels = Math.min(8 + camera.scale / 8, 15);
  const taken: Box[] = [];
  pen.save();
  pen.font = font(pixels, 650);
  pen.letterSpacing = "1px";
  pen.globalAlpha = 0.8;
  for (const { name, from, to } of places) {
    if (camera.floor < from[2] || camera.floor > to[2]) continue;
    const [width, depth] = [to[0] - from[0] + 1, to[1] - from[1] + 1];
    const text = spaced(shortened(name, 28)).toUpperCase();
    const upright = depth > 2 * width && !camera.solid;
    const room = ((upright ? depth : width) + 2) * camera.scale;
    const lines = pen.measureText(text).width > room ? text.split(" ") : [text];
    const length = Math.max(...lines.map((line) => pen.measureText(line).width));
    const thickness = lines.length * pixels * 1.2;
    if (length > room || thickness > (upright ? width : depth) * camera.scale * 0.8) continue;
    // At the head of a place, a name stays clear of those who stand in its middle.
    const [wide, tall] = upright ? [thickness, length] : [length, thickness];
    const spot = (upright || depth < 3 ? [depth / 2] : [0.6, depth - 0.6])
      .map((south) => ({ x: from[0] + width / 2, y: from[1] + south, z: camera.floor }))
      .map((point) => camera.project(point))
      .map(({ x, y }) => ({ x: x - wide / 2 - 4, y: y - tall / 2, width: wide + 8, height: tall }))
      .find((wanted) => !taken.some((other) => overlap(wanted, other)));
    if (!spot) continue;
    taken.push(spot);
    pen.save();
    pen.translate(spot.x + spot.width / 2, spot.y + spot.height / 2);
    if (upright) pen.rotate(-TURN / 4);
    lines.forEach((line, i) => label(pen, line, 0, i * pixels * 1.2, "#6b6252"));
    pen.restore();
  }
  pen.restore();
}

function fillCells(
  pen: Pen,
  camera: Camera,
  colour: string,
  cells: [Triple, strength: number][],
): void {
  for (const z of new Set(cells.map(([cell]) => cell[2]))) {
    pen.save();
    camera.lay(pen, z);
    for (const [[x, y, layer], strength] of cells) {
      if (layer !== z || camera.hides({ x: x + 0.5, y: y + 0.5, z })) continue;
      pen.globalAlpha = strength;
      box(pen, colour, x, y, 1, 1);
    }
    pen.restore();
  }
}

/** Draws each field more strongly where it is nearer the greatest value seen of it. */
export class Fields {
  readonly hidden = new Set<string>();
  private readonly greatest = new Map<string, number>();

  draw(pen: Pen, camera: Camera, terrain: Terrain, scene: Scene, time: number): void {
    for (const [name, field] of scene.fields) {
      if (this.hidden.has(name)) continue;
      let greatest = this.greatest.get(name) ?? 1;
      for (const value of field.values()) greatest = Math.max(greatest, Math.abs(value));
      this.greatest.set(name, greatest);
      const cells = [...field].map(([index, value]): [Triple, number] => [
        terrain.cellAt(index),
        0.08 + (0.55 * Math.abs(value)) / greatest,
      ]);
      fillCells(pen, camera, fieldColour(name), cells);
      if (name === "fire" && camera.scale >= 8) this.drawFlames(pen, camera, cells, time);
    }
  }

  private drawFlames(pen: Pen, camera: Camera, cells: [Triple, number][], time: number): void {
    for (const [[east, south, z], strength] of cells) {
      const point = { x: east + 0.5, y: south + 0.5, z };
      if (camera.hides(point)) continue;
      const { x, y } = camera.project(point);
      const radius =
        camera.scale *
        (0.2 + 0.4 * strength + 0.05 * Math.sin(time * 3 + noise(east, south) * TURN));
      drawShape(pen, "flame", "#ff7b29", x, y - radius * 0.4, radius, "#d6380f");
      drawShape(pen, "flame", "#ffe066", x, y, radius * 0.5, "#ffe066");
    }
  }
}

export function drawWorldMarks(pen: Pen, camera: Camera, scene: Scene): void {
  pen.font = font(12);
  for (const mark of scene.marks.values()) {
    if (camera.hides(pointOf(mark.at))) continue;
    const { x, y } = camera.project(pointOf(mark.at));
    const radius = Math.max(camera.scale * 0.4, 7);
    const colour = mark.kind === "bomb" ? "#2b2833" : fieldColour(mark.kind);
    drawShape(pen, MARK_SHAPES.get(mark.kind) ?? "diamond", colour, x, y, radius);
    label(pen, shortened(mark.label || spaced(mark.kind), 28), x, y - radius - 9);
  }
}

function groups(numbers: number[], size: number): number[][] {
  return Array.from({ length: Math.floor(numbers.length / size) }, (_, i) =>
    numbers.slice(i * size, (i + 1) * size),
  );
}

function drawMark(
  pen: Pen,
  camera: Camera,
  shape: string,
  numbers: number[],
  colour: string,
): Point | undefined {
  const parts = groups(numbers, shape === "circle" ? 4 : 3) as Triple[];
  if (shape === "cells") {
    fillCells(
      pen,
      camera,
      colour,
      parts.map((cell) => [cell, 0.3]),
    );
    return parts.map(([x, y, z]) => ({ x: x + 0.5, y: y + 0.5, z }))[0];
  }
  const points = parts
    .map((part) => pointOf(part))
    .map((point) => ({ ...point, z: Math.max(point.z, 0) }));
  const spots = points.map((point) => camera.project(point));
  if (shape === "line") {
    pen.setLineDash([7, 6]);
    stroke(pen, colour, 2.5, ...spots.flatMap(({ x, y }) => [x, y]));
    pen.setLineDash([]);
  }
  spots.forEach(({ x, y }, i) => {
    if (shape === "point") drawShape(pen, "cross", colour, x, y, 6, "#fffdf8");
    if (shape !== "circle") return;
    const radius = (Math.abs(numbers[4 * i + 3]) / CELL) * camera.scale;
    finish(oval(pen, x, y, radius, radius * Math.sin(camera.elevation)), `${colour}18`);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 }).stroke();
  });
  return points.at(-1);
}

/** The notes `mark.SHAPE.LABEL` and `attention.cells`. */
export function drawMindMarks(pen: Pen, camera: Camera, figure: Figure): void {
  const colour = colourOf(figure);
  const [cells, weights] = [
    figure.notes.get("attention.cells"),
    figure.notes.get("attention.weights"),
  ];
  if (Array.isArray(cells)) {
    const weight = (i: number): number => (Array.isArray(weights) ? (weights[i] ?? 100) : 60);
    fillCells(
      pen,
      camera,
      colour,
      groups(cells, 3).map((cell, i) => [cell as Triple, 0.1 + Math.min(weight(i), 100) / 250]),
    );
  }
  pen.font = font(12);
  for (const [name, value] of figure.notes) {
    const [, shape, title] = /^mark\.(point|line|circle|cells)\.?(.*)$/.exec(name) ?? [];
    const anchor = shape && Array.isArray(value) && drawMark(pen, camera, shape, value, colour);
    if (!anchor) continue;
    const { x, y } = camera.project(anchor);
    label(pen, spaced(shortened(title, 28)), x, y - 15, shade(colour, -0.3));
  }
}

/** Darkens all that the actor cannot see. */
export function drawFog(
  pen: Pen,
  camera: Camera,
  terrain: Terrain,
  { point, facing }: Actor,
): void {
  const rays = 540;
  const eye = { ...point, z: layerOf(point) };
  pen.beginPath();
  pen.rect(0, 0, camera.width, camera.height);
  for (let ray = 0; ray < rays; ray++) {
    const angle = (ray / rays) * TURN;
    const towards = (cells: number): Point => ({
      x: eye.x + Math.cos(angle) * cells,
      y: eye.y + Math.sin(angle) * cells,
      z: eye.z,
    });
    const range = terrain.range(angle - facing);
    // A little into each wall, so that its face is lit.
    const { x, y } = camera.project(
      towards(Math.min(range * terrain.clearance(eye, towards(range)) + 0.3, range)),
    );
    if (ray === 0) pen.moveTo(x, y);
    else pen.lineTo(x, y);
  }
  pen.fillStyle = "#1d1a2bb0";
  pen.fill("evenodd");
}
