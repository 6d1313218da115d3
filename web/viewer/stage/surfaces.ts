// What covers a cell: one of the palette's, or the world's own colour or image.
import type { Laid } from "../model/looks";
import { pictureOf } from "../model/pictures";
import { box } from "./paint";

export type Ground = "tiles" | "grass" | "paving" | "boards" | "carpet";
export type Solid = "wall" | "hedge" | "tree" | "garden";

/** Two that look the same are the same object. */
export interface Surface {
  look: Ground | Solid;
  colour: string;
  /** Whether the world chose its colour or image. */
  isOwn: boolean;
  /** Square and opaque, for each cell. */
  tile?: HTMLCanvasElement;
}

const COLOURS: Record<Ground | Solid, string> = {
  tiles: "#f1eadb",
  grass: "#bcd9a0",
  paving: "#eee5d2",
  boards: "#e9cda2",
  carpet: "#d7a3a3",
  wall: "#8d8496",
  hedge: "#6fa06c",
  tree: "#bcd9a0",
  garden: "#a9c495",
};
const TILE_PIXELS = 128;

const surfaces = new Map<string, Surface>();

function tileOf(picture: HTMLCanvasElement, colour: string): HTMLCanvasElement {
  const tile = document.createElement("canvas");
  tile.width = tile.height = TILE_PIXELS;
  const pen = tile.getContext("2d")!;
  box(pen, colour, 0, 0, TILE_PIXELS, TILE_PIXELS);
  pen.drawImage(picture, 0, 0, TILE_PIXELS, TILE_PIXELS);
  return tile;
}

export function surfaceOf(usual: Ground | Solid, laid: Laid = {}): Surface {
  const own = typeof laid === "string" ? { ground: laid } : laid;
  const look = (own.ground as Ground | undefined) ?? usual;
  const key = [look, own.colour, own.image].join();
  if (!surfaces.has(key)) {
    const picture = pictureOf(own);
    surfaces.set(key, {
      look,
      colour: own.colour ?? picture?.colour ?? COLOURS[look],
      isOwn: Boolean(own.colour ?? picture),
      tile: picture && tileOf(picture.canvas, own.colour ?? COLOURS[look]),
    });
  }
  return surfaces.get(key)!;
}
