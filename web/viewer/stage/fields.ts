// What covers the floor cell by cell: the rules' fields, and what an agent attends to.
import type { Triple } from "../model/data";
import { lookOf } from "../model/looks";
import { pictureOf, type Picture } from "../model/pictures";
import type { Figure, Scene } from "../model/scene";
import type { Terrain } from "../model/terrain";
import type { Camera } from "./camera";
import { drawShape, finish, noise, oval, PAPER, pick, TURN, type Pen } from "./paint";

/** No field has such a colour, so that it shows over all of them. */
export const ATTENTION = "#0a6cff";

const COLOURS = ["#7b5cc4", "#1f9e89", "#b5793a", "#c2418f"];

export const fieldColour = (name: string): string =>
  lookOf("fields", name)?.colour ??
  pictureOf(lookOf("fields", name))?.colour ??
  pick(COLOURS, name);

export type Cells = [Triple, strength: number][];

/** Calls `draw` for each layer's visible cells, with the pen measuring in cells. */
function byLayer(pen: Pen, camera: Camera, cells: Cells, draw: (layer: Cells) => void): void {
  const visible = cells.filter(([[x, y, z]]) => !camera.hides({ x: x + 0.5, y: y + 0.5, z }));
  for (const z of new Set(visible.map(([cell]) => cell[2]))) {
    pen.save();
    camera.lay(pen, z);
    draw(visible.filter(([cell]) => cell[2] === z));
    pen.restore();
  }
}

export function fillCells(pen: Pen, camera: Camera, colour: string, cells: Cells): void {
  byLayer(pen, camera, cells, (layer) => {
    // Cells of one strength are filled as one shape, which leaves no seams between them.
    const shapes = new Map<number, Path2D>();
    for (const [[x, y], strength] of layer) {
      if (!shapes.has(strength)) shapes.set(strength, new Path2D());
      shapes.get(strength)!.rect(x, y, 1, 1);
    }
    pen.fillStyle = colour;
    for (const [strength, shape] of shapes) {
      pen.globalAlpha = strength;
      pen.fill(shape);
    }
  });
}

function tileCells(pen: Pen, camera: Camera, { canvas }: Picture, cells: Cells): void {
  byLayer(pen, camera, cells, (layer) => {
    for (const [[x, y], strength] of layer) {
      pen.globalAlpha = strength;
      pen.drawImage(canvas, x, y, 1, 1);
    }
  });
}

function drawFlames(pen: Pen, camera: Camera, cells: Cells, time: number): void {
  for (const [[east, south, z], strength] of cells) {
    const point = { x: east + 0.5, y: south + 0.5, z };
    if (camera.hides(point)) continue;
    const { x, y } = camera.project(point);
    const flicker = 0.05 * Math.sin(time * 3 + noise(east, south) * TURN);
    const radius = camera.scale * (0.15 + 0.3 * strength + flicker);
    drawShape(pen, "flame", "#ff8a1f", x, y - radius * 0.1, radius, "#d92b0c");
    drawShape(pen, "flame", "#ffe95c", x, y + radius * 0.25, radius * 0.5, "#ffe95c");
  }
}

/** Draws each field more strongly where it is nearer the greatest value seen of it. */
export class Fields {
  readonly hidden = new Set<string>();
  private readonly greatest = new Map<string, number>();

  draw(pen: Pen, camera: Camera, terrain: Terrain, scene: Scene, time: number): void {
    const layer = (name: string): number => lookOf("fields", name)?.layer ?? 0;
    const fields = [...scene.fields].sort(([a], [b]) => layer(a) - layer(b));
    for (const [name, field] of fields) {
      if (this.hidden.has(name)) continue;
      let greatest = this.greatest.get(name) ?? 1;
      for (const value of field.values()) greatest = Math.max(greatest, Math.abs(value));
      this.greatest.set(name, greatest);
      const picture = pictureOf(lookOf("fields", name));
      const { cover = picture ? [0.3, 1] : [0.08, 0.63], flames } = lookOf("fields", name) ?? {};
      const cells: Cells = [...field].map(([index, value]) => [
        terrain.cellAt(index),
        cover[0] + ((cover[1] - cover[0]) * Math.abs(value)) / greatest,
      ]);
      const isClose = camera.scale >= 8;
      if (picture && isClose) tileCells(pen, camera, picture, cells);
      else fillCells(pen, camera, fieldColour(name), cells);
      if (flames && isClose) drawFlames(pen, camera, cells, time);
    }
  }
}

/** From the notes `attention.cells` and `.weights`: each cell once, with its highest weight. */
export function attendedBy(figure: Figure): Cells {
  const numbers = figure.notes.get("attention.cells");
  const weights = figure.notes.get("attention.weights");
  const cells = new Map<string, Cells[number]>();
  for (let i = 0; Array.isArray(numbers) && 3 * i + 2 < numbers.length; i++) {
    const cell = numbers.slice(3 * i, 3 * i + 3) as Triple;
    const weight = Math.min(Array.isArray(weights) ? (weights[i] ?? 100) : 60, 100) / 100;
    cells.set(cell.join(), [cell, Math.max(weight, cells.get(cell.join())?.[1] ?? 0)]);
  }
  return [...cells.values()];
}

/** A line round the cells, and in each a dot that grows with its weight. What they hold shows. */
export function drawAttention(pen: Pen, camera: Camera, cells: Cells): void {
  byLayer(pen, camera, cells, (layer) => {
    const inside = new Set(layer.map(([[x, y]]) => `${x},${y}`));
    const border = new Path2D();
    const edge = (x: number, y: number, east: number, south: number): void => {
      border.moveTo(x, y);
      border.lineTo(x + east, y + south);
    };
    for (const [[x, y], weight] of layer) {
      if (!inside.has(`${x},${y - 1}`)) edge(x, y, 1, 0);
      if (!inside.has(`${x},${y + 1}`)) edge(x, y + 1, 1, 0);
      if (!inside.has(`${x - 1},${y}`)) edge(x, y, 0, 1);
      if (!inside.has(`${x + 1},${y}`)) edge(x + 1, y, 0, 1);
      const radius = 0.06 + 0.14 * weight;
      finish(oval(pen, x + 0.5, y + 0.5, radius + 0.05), PAPER);
      finish(oval(pen, x + 0.5, y + 0.5, radius), ATTENTION);
    }
    for (const [strokeStyle, pixels] of [
      [PAPER, 5],
      [ATTENTION, 2.5],
    ] as const) {
      Object.assign(pen, { strokeStyle, lineWidth: pixels / camera.scale }).stroke(border);
    }
  });
}
