import { AIR, LADDER, STAIRS, WALL } from "../model/terrain";
import type { Camera } from "./camera";
import { DOOR_HEIGHT, doorColour, doorParts } from "./doors";
import { BACKDROP, box, finish, noise, oval, polygon, shade, stroke, type Pen } from "./paint";
import { grown, meet, type House, type Lot, type Scenery, type Tree } from "./scenery";
import type { Surface } from "./surfaces";

const SHADOW = "#2b283322";
/** Pixels along a cell, below which cells are plain squares. */
const LEAST_DETAILED = 7;
const WALL_FRONT = 0.38;
/** A patch takes about as long to paint as so many cells of a whole sheet. */
const CELLS_A_PATCH = 40;

function drawTree(pen: Pen, { x, y, radius }: Tree): void {
  const green = shade("#6ea36a", (noise(x * 2, y * 2) - 0.4) * 0.25);
  finish(oval(pen, x + radius * 0.2, y + radius * 0.55, radius * 0.95, radius * 0.5), SHADOW);
  box(pen, "#8a6a4f", x - radius * 0.1, y, radius * 0.2, radius * 0.75);
  const crown = (dx: number, dy: number, size: number, light: number): void =>
    finish(oval(pen, x + dx * radius, y + dy * radius, size * radius), shade(green, light));
  crown(-0.42, -0.05, 0.55, -0.1);
  crown(0.42, -0.05, 0.55, -0.14);
  crown(0, -0.42, 0.66, 0);
  crown(-0.2, -0.58, 0.32, 0.16);
}

function drawHouse(pen: Pen, house: House): void {
  const [x, y, width, depth] = [
    house.x + 0.22,
    house.y + 0.2,
    house.width - 0.44,
    house.depth - 0.4,
  ];
  const eaves = y + depth - 1;
  box(pen, SHADOW, x + 0.2, y + 0.3, width, depth - 0.12);
  box(pen, "#f3e9d6", x + 0.1, eaves, width - 0.2, 1);
  box(pen, SHADOW, x + 0.1, eaves, width - 0.2, 0.16);
  const bays = Math.floor(width);
  const door = Math.floor(noise(house.x, house.y) * bays);
  for (let bay = 0; bay < bays; bay++) {
    const left = x + ((bay + 0.5) * width) / bays - 0.2;
    if (bay === door) box(pen, shade(house.roof, -0.25), left, eaves + 0.32, 0.4, 0.68);
    else box(pen, "#a9bfcc", left, eaves + 0.32, 0.4, 0.38);
  }
  const [ridge, hip, right] = [y + (eaves - y) * 0.42, 0.7, x + width];
  box(pen, shade(house.roof, 0.18), x, y, width, eaves - y);
  finish(polygon(pen, x, eaves, x + hip, ridge, right - hip, ridge, right, eaves), house.roof);
  finish(polygon(pen, x, y, x + hip, ridge, x, eaves), shade(house.roof, 0.08));
  finish(polygon(pen, right, y, right - hip, ridge, right, eaves), shade(house.roof, -0.1));
  box(pen, shade(house.roof, -0.22), right - 1.3, y + 0.2, 0.3, 0.5);
}

type Sheet = Lot & { scale: number; floor: number };

/**
 * The map from above. It is painted once for a stretch round the view, patched where the map
 * changes, and copied from there.
 */
export class FlatMap {
  private readonly sheet = document.createElement("canvas");
  private painted?: Sheet;
  private stale: Lot[] = [];

  constructor(private readonly scenery: Scenery) {}

  /** Those cells may look otherwise now. */
  invalidate(lot: Lot): void {
    const { painted, stale } = this;
    if (!painted || !meet(lot, painted)) return;
    if (stale.push(lot) * CELLS_A_PATCH > painted.width * painted.depth) this.painted = undefined;
  }

  draw(pen: Pen, camera: Camera): void {
    const scale = camera.scale * devicePixelRatio;
    const seen = this.around(camera, 0);
    let { painted } = this;
    const covers = (lot: Lot): boolean =>
      lot.x <= seen.x &&
      lot.y <= seen.y &&
      lot.x + lot.width >= seen.x + seen.width &&
      lot.y + lot.depth >= seen.y + seen.depth;
    const wanted = Math.ceil(scale * 1.2);
    const sharp = (at: number): boolean => at >= scale && at <= Math.max(1.7 * scale, wanted);
    if (!painted || painted.floor !== camera.floor || !covers(painted) || !sharp(painted.scale)) {
      painted = { ...this.around(camera, 0.2), scale: wanted, floor: camera.floor };
      this.painted = painted;
      this.sheet.width = Math.max(painted.width * painted.scale, 1);
      this.sheet.height = Math.max(painted.depth * painted.scale, 1);
      this.stale = [painted];
    }
    for (const lot of this.stale.splice(0)) this.paint(painted, lot);
    if (painted.width <= 0 || painted.depth <= 0) return;
    pen.save();
    camera.lay(pen, camera.floor);
    pen.drawImage(this.sheet, painted.x, painted.y, painted.width, painted.depth);
    pen.restore();
  }

  /** The cells in view, and that share of the view again on each side. */
  private around(camera: Camera, spare: number): Lot {
    const { width, height } = camera;
    const { terrain } = this.scenery;
    const from = camera.unproject({ x: -spare * width, y: -spare * height });
    const to = camera.unproject({ x: (1 + spare) * width, y: (1 + spare) * height });
    const [x, y] = [Math.max(0, Math.floor(from.x)), Math.max(0, Math.floor(from.y))];
    return {
      x,
      y,
      width: Math.min(terrain.width, Math.ceil(to.x)) - x,
      depth: Math.min(terrain.depth, Math.ceil(to.y)) - y,
    };
  }

  private paint(sheet: Sheet, patch: Lot): void {
    const { scenery } = this;
    const { scale, floor: z } = sheet;
    const pen = this.sheet.getContext("2d")!;
    pen.save();
    pen.setTransform(scale, 0, 0, scale, -sheet.x * scale, -sheet.y * scale);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", imageSmoothingQuality: "medium" });
    pen.beginPath();
    pen.rect(patch.x, patch.y, patch.width, patch.depth);
    pen.clip();
    // What stands in the next cells reaches into the patch.
    const wide = grown(patch, 1);
    const [left, top] = [Math.max(wide.x, 0), Math.max(wide.y, 0)];
    const lot = {
      x: left,
      y: top,
      width: Math.min(wide.x + wide.width, scenery.terrain.width) - left,
      depth: Math.min(wide.y + wide.depth, scenery.terrain.depth) - top,
    };
    if (scale < LEAST_DETAILED) {
      this.paintRuns(pen, lot, z);
    } else {
      for (const pass of [this.paintGround, this.paintDoor, this.paintSolid]) {
        for (let y = lot.y; y < lot.y + lot.depth; y++) {
          for (let x = lot.x; x < lot.x + lot.width; x++) pass.call(this, pen, x, y, z);
        }
      }
    }
    const { houses, trees } = scenery.standing((site) => meet(site, wide));
    for (const house of houses) drawHouse(pen, house);
    for (const tree of trees) drawTree(pen, tree);
    pen.restore();
  }

  private paintRuns(pen: Pen, lot: Lot, z: number): void {
    const { scenery } = this;
    const colourAt = (x: number, y: number): string => {
      const [kind, door] = [scenery.terrain.kind(x, y, z), scenery.terrain.doorAt(x, y, z)];
      if (door !== undefined) return shade(doorColour(door), kind === WALL ? 0 : 0.6);
      return kind === AIR ? BACKDROP : scenery.surface(x, y, z).colour;
    };
    for (let y = lot.y; y < lot.y + lot.depth; y++) {
      for (let x = lot.x, end = x; x < lot.x + lot.width; x = end) {
        const colour = colourAt(x, y);
        while (end < lot.x + lot.width && colourAt(end, y) === colour) end++;
        box(pen, colour, x, y, end - x, 1);
      }
    }
  }

  private paintDoor(pen: Pen, x: number, y: number, z: number): void {
    for (const [colour, [east, south, up, width, depth]] of doorParts(
      this.scenery.terrain,
      x,
      y,
      z,
    ))
      if (up < DOOR_HEIGHT) box(pen, colour, east, south, width, depth);
  }

  private paintGround(pen: Pen, x: number, y: number, floor: number): void {
    const { scenery } = this;
    let z = floor;
    while (z > 0 && scenery.kind(x, y, z) === AIR) z--;
    const surface = scenery.surface(x, y, z);
    if (surface.tile) pen.drawImage(surface.tile, x, y, 1, 1);
    else this.paintPattern(pen, surface, x, y);
    this.paintWayUp(pen, x, y, scenery.kind(x, y, z));
    if (z < floor) box(pen, "#dde5eeaa", x, y, 1, 1);
  }

  private paintPattern(pen: Pen, surface: Surface, x: number, y: number): void {
    const { look } = surface;
    const tint = this.scenery.tint(surface, x, y);
    const seam = shade(tint, -0.07);
    box(pen, tint, x, y, 1, 1);
    if (look === "paving") {
      box(pen, seam, x, y, 1, 0.035);
      box(pen, seam, x + (y % 2) * 0.5, y, 0.035, 1);
    } else if (look === "boards") {
      for (const plank of [0, 1, 2]) box(pen, seam, x, y + plank / 3, 1, 0.03);
      box(pen, seam, x + noise(x, y) * 0.9, y + (x % 3) / 3, 0.03, 1 / 3);
    } else if (look === "carpet") {
      finish(
        polygon(pen, x + 0.5, y + 0.38, x + 0.62, y + 0.5, x + 0.5, y + 0.62, x + 0.38, y + 0.5),
        seam,
      );
    } else if ((look === "grass" || look === "garden") && noise(x, y, 3) < 0.3) {
      const [u, v] = [x + 0.2 + 0.6 * noise(x, y, 4), y + 0.3 + 0.6 * noise(x, y, 5)];
      stroke(pen, shade(tint, -0.14), 0.045, u - 0.1, v - 0.16, u, v, u + 0.1, v - 0.19);
    }
  }

  private paintWayUp(pen: Pen, x: number, y: number, kind: string): void {
    if (kind !== LADDER && !STAIRS.includes(kind)) return;
    pen.save();
    pen.translate(x + 0.5, y + 0.5);
    if (kind === LADDER) {
      for (const side of [-0.25, 0.25]) stroke(pen, "#8a6a4f", 0.08, side, -0.45, side, 0.45);
      for (const rung of [-0.28, 0, 0.28]) stroke(pen, "#8a6a4f", 0.07, -0.25, rung, 0.25, rung);
    } else {
      pen.rotate((STAIRS.indexOf(kind) * Math.PI) / 2);
      for (const step of [0, 1, 2, 3])
        box(pen, shade("#b98f62", step * 0.17), step / 4 - 0.5, -0.5, 0.25, 1);
      stroke(pen, "#5c4630", 0.07, -0.1, -0.2, 0.12, 0, -0.1, 0.2);
    }
    pen.restore();
  }

  private paintSolid(pen: Pen, x: number, y: number, z: number): void {
    const { scenery } = this;
    const { look, colour, tile } = scenery.surface(x, y, z);
    if (look !== "wall" && look !== "hedge") return;
    const { terrain } = scenery;
    const ends = (dx: number, dy: number): boolean =>
      terrain.contains(x + dx, y + dy) && scenery.surface(x + dx, y + dy, z).look !== look;
    if (ends(1, 0)) box(pen, SHADOW, x + 1, y, 0.16, 1);
    if (ends(0, 1)) {
      box(pen, SHADOW, x, y + 1, 1, 0.2);
      const front = tile ? "#ffffff40" : shade(colour, look === "wall" ? 0.42 : -0.18);
      box(pen, front, x, y + 1 - WALL_FRONT, 1, WALL_FRONT);
    }
    if (look === "wall") return;
    for (const leaf of [0, 1, 2]) {
      const [u, v] = [x + 0.2 + 0.6 * noise(x, y, leaf), y + 0.18 + 0.3 * noise(y, x, leaf)];
      finish(oval(pen, u, v, 0.16, 0.12), shade(colour, 0.13));
    }
  }
}
