// What lies on the floor: places, the rules' marks, an agent's marks, and its sight.
import { CELL, type Mark, type Place, type Triple } from "../model/data";
import { lookOf } from "../model/looks";
import { pictureOf } from "../model/pictures";
import { isDoor, type Figure, type Point, type Scene } from "../model/scene";
import { layerOf, pointOf, type Terrain } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Actor } from "./actors";
import type { Camera } from "./camera";
import { DOOR_HEIGHT } from "./doors";
import { fieldColour, fillCells } from "./fields";
import { colourOf } from "./figures";
import {
  box,
  drawPicture,
  drawShape,
  finish,
  font,
  label,
  oval,
  shade,
  stroke,
  TURN,
  overlap,
  type Box,
  type Pen,
  type Shape,
} from "./paint";

/** A name that has no room, or would come near another or a mark, waits for a closer look. */
export function drawPlaces(pen: Pen, camera: Camera, places: Place[], marks: Box[]): void {
  const pixels = Math.min(8 + camera.scale / 8, 15);
  const taken = [...marks];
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
    // With less than this gap between them, two names would read as one.
    const spanned = length + 3 * pixels;
    const [wide, tall] = upright ? [thickness, spanned] : [spanned, thickness];
    const spot = (upright || depth < 3 ? [depth / 2] : [0.6, depth - 0.6])
      .map((south) => ({ x: from[0] + width / 2, y: from[1] + south, z: camera.floor }))
      .map((point) => camera.project(point))
      .map(({ x, y }) => ({ x: x - wide / 2, y: y - tall / 2, width: wide, height: tall }))
      .find((wanted) => !taken.some((other) => overlap(wanted, other)));
    if (!spot) continue;
    taken.push(spot);
    pen.save();
    pen.translate(spot.x + spot.width / 2, spot.y + spot.height / 2);
    if (upright) pen.rotate(-TURN / 4);
    lines.forEach((line, i) =>
      label(pen, line, 0, (i + 0.5) * pixels * 1.2 - thickness / 2, "#6b6252"),
    );
    pen.restore();
  }
  pen.restore();
}

/** Pixels along a cell, below which doors and plates have no names. */
const LEAST_WITH_FIXTURES_NAMED = 24;

function drawPlate(pen: Pen, camera: Camera, { x, y, z }: Point, colour: string): void {
  pen.save();
  camera.lay(pen, layerOf({ x, y, z }));
  box(pen, shade(colour, -0.45), x - 0.42, y - 0.42, 0.84, 0.84);
  box(pen, colour, x - 0.35, y - 0.35, 0.7, 0.7);
  finish(oval(pen, x, y, 0.17), shade(colour, 0.45));
  pen.restore();
}

const isPlate = ({ kind }: Mark): boolean => (lookOf("marks", kind)?.shape ?? kind) === "plate";

/** Returns the room that they take. Doors are part of the map, and get only their names here. */
export function drawWorldMarks(pen: Pen, camera: Camera, scene: Scene): Box[] {
  const taken: Box[] = [];
  const namedDoors = new Set<string>();
  pen.font = font(12);
  for (const mark of scene.marks.values()) {
    if (camera.hides(pointOf(mark.at))) continue;
    const point = pointOf(mark.at);
    const top = point.z + (isDoor(mark) ? DOOR_HEIGHT / camera.storey : 0);
    const { x, y } = camera.project({ ...point, z: top });
    const radius = Math.max(camera.scale * 0.4, 7);
    const look = lookOf("marks", mark.kind);
    const { shape = "diamond", colour = fieldColour(mark.kind) } = look ?? {};
    const picture = pictureOf(look);
    if (isDoor(mark)) {
      if (namedDoors.has(mark.label)) continue;
      namedDoors.add(mark.label);
    } else if (picture) {
      drawPicture(pen, picture, x, y + radius * 1.1, radius * 2.2);
    } else if (isPlate(mark)) {
      drawPlate(pen, camera, point, colour);
    } else {
      drawShape(pen, shape as Shape, colour, x, y, radius);
    }
    const isFixture = isDoor(mark) || isPlate(mark);
    if (isFixture && (!mark.label || camera.scale < LEAST_WITH_FIXTURES_NAMED)) continue;
    const text = shortened(mark.label || spaced(mark.kind), 28);
    label(pen, text, x, y - radius - 9);
    const width = Math.max(pen.measureText(text).width, 2 * radius);
    taken.push({ x: x - width / 2, y: y - radius - 16, width, height: 2 * radius + 16 });
  }
  return taken;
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

/** The notes `mark.SHAPE.LABEL`. */
export function drawMindMarks(pen: Pen, camera: Camera, figure: Figure): void {
  const colour = colourOf(figure);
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
