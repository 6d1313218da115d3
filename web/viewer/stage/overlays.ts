// What lies on the floor: places, the rules' marks, an agent's marks, and its sight.
import { CELL, type Triple } from "../model/data";
import { lookOf } from "../model/looks";
import { pictureOf } from "../model/pictures";
import { isDoor, type Figure, type Scene } from "../model/scene";
import { layerOf, pointOf, type Point, type Terrain } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Camera, Spot } from "./camera";
import { DOOR_HEIGHT } from "./doors";
import { fillCells } from "./fields";
import { colourOf } from "./figures";
import {
  box,
  drawShape,
  finish,
  font,
  label,
  oval,
  shade,
  stroke,
  TURN,
  type Box,
  type Pen,
} from "./paint";
import { colourOfThing, drawThing, shapeOf } from "./things";

/** Words for what is at the spot, so many pixels below it but never cut off. None if the spot is out of view. */
export function drawLabel(
  pen: Pen,
  camera: Camera,
  text: string,
  spot: Spot,
  below: number,
  colour?: string,
): void {
  if (!camera.shows(spot)) return;
  const { x, y } = camera.inset(
    { x: spot.x, y: spot.y + below },
    pen.measureText(text).width / 2 + 3,
    9,
  );
  label(pen, text, x, y, colour);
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
    const isPlate =
      shapeOf("marks", mark.kind) === "plate" && !pictureOf(lookOf("marks", mark.kind));
    if (isDoor(mark)) {
      if (namedDoors.has(mark.label)) continue;
      namedDoors.add(mark.label);
    } else if (isPlate) {
      drawPlate(pen, camera, point, colourOfThing("marks", mark.kind));
    } else {
      drawThing(pen, "marks", mark.kind, x, y + radius * 0.8, radius * 2.6);
    }
    const isFixture = isDoor(mark) || isPlate;
    if (isFixture && (!mark.label || camera.scale < LEAST_WITH_FIXTURES_NAMED)) continue;
    const above = isFixture ? radius : radius * 1.6;
    const text = shortened(mark.label || spaced(mark.kind), 28);
    drawLabel(pen, camera, text, { x, y }, -above - 8);
    const width = Math.max(pen.measureText(text).width, 2 * radius);
    taken.push({ x: x - width / 2, y: y - above - 16, width, height: radius + above + 16 });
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
    drawLabel(
      pen,
      camera,
      spaced(shortened(title, 28)),
      camera.project(anchor),
      -15,
      shade(colour, -0.3),
    );
  }
}

/** Darkens all that the actor cannot see. */
export function drawFog(
  pen: Pen,
  camera: Camera,
  terrain: Terrain,
  { point, facing }: { point: Point; facing: number },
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
