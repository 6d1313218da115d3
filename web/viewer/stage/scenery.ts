// Dresses a map. Cells are only open or shut, so the names of its places suggest the rest:
// lawns, paving, floorboards, hedges, trees and houses. None of it bears on the rules.
import type { Place, Team, Triple } from "../model/data";
import { lookOf } from "../model/looks";
import { FLOOR, WALL, type Terrain } from "../model/terrain";
import { noise, pick, shade } from "./paint";
import { surfaceOf, type Ground, type Solid, type Surface } from "./surfaces";

export interface Lot {
  x: number;
  y: number;
  width: number;
  depth: number;
}

/** Walls that bear a house or trees. Once one of them is changed, the rest are plain walls. */
interface Site extends Lot {
  isWhole: boolean;
}

export interface House extends Lot {
  site: Site;
  roof: string;
}

export interface Tree {
  site: Site;
  x: number;
  y: number;
  radius: number;
}

/** For a place to which the world gives no look. */
const GROUNDS: [Ground, RegExp][] = [
  ["paving", /street|road|square|plaza|market|door|path|lane/],
  ["grass", /park|lawn|garden|field|meadow|forest|wood|yard|orchard|grass/],
  ["carpet", /theat|stage|gallery|lounge|library/],
  ["boards", /home|house|room|kitchen|flat|office|attic|study|class/],
];
const ROOFS = ["#cf9c85", "#c48f7c", "#a5adb8", "#d8b494", "#b5a0a0"];
const MOST_CELLS_OF_TOWN = 65_536;
const MOST_PLACES = 65_535;
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

export const grown = ({ x, y, width, depth }: Lot, cells: number): Lot => ({
  x: x - cells,
  y: y - cells,
  width: width + 2 * cells,
  depth: depth + 2 * cells,
});

export const meet = (a: Lot, b: Lot): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.depth && b.y < a.y + a.depth;

function groundOf(place: string, floor: Surface, teams: Team[]): Surface {
  const name = place.toLowerCase();
  const guess = GROUNDS.find(([, names]) => names.test(name))?.[0];
  const own = lookOf("places", name);
  if (own) return surfaceOf(guess ?? "tiles", own);
  const team = teams.find((one) => `${name}_`.startsWith(`${one.name.toLowerCase()}_`));
  if (team) return surfaceOf(guess ?? "tiles", { colour: shade(team.colour, 0.68) });
  return guess && !floor.isOwn ? surfaceOf(guess) : floor;
}

/** Make it before the map is shown with any change. */
export class Scenery {
  private readonly houses: House[] = [];
  private readonly trees: Tree[] = [];
  private readonly wall = surfaceOf("wall", lookOf("map", "walls"));
  /** The floor, and then the ground of each place. */
  private readonly grounds: Surface[];
  /** For each cell, the first place that holds it, as an index of `grounds`. */
  private readonly placeOf: Uint16Array;
  private readonly solids = new Map<number, Solid>();
  private readonly sites = new Map<number, Site>();

  constructor(
    readonly terrain: Terrain,
    allPlaces: Place[],
    teams: Team[],
  ) {
    const places = allPlaces.slice(0, MOST_PLACES);
    const cells = terrain.width * terrain.depth * terrain.layers;
    const floor = surfaceOf("tiles", lookOf("map", "floor"));
    this.grounds = [floor, ...places.map(({ name }) => groundOf(name, floor, teams))];
    this.placeOf = new Uint16Array(places.length > 0 ? cells : 0);
    for (let i = places.length; i > 0; i--) this.layPlace(places[i - 1], i);
    const has = (ground: Ground): boolean => this.grounds.some(({ look }) => look === ground);
    const isTown = terrain.layers === 1 && has("grass") && has("paving") && !this.wall.isOwn;
    if (isTown && cells <= MOST_CELLS_OF_TOWN) this.buildTown();
  }

  /** As the terrain has it, but that a door stands on a floor. */
  kind(x: number, y: number, z: number): string {
    const kind = this.terrain.kind(x, y, z);
    return kind === WALL && this.terrain.doorAt(x, y, z) !== undefined ? FLOOR : kind;
  }

  surface(x: number, y: number, z: number): Surface {
    if (this.kind(x, y, z) !== WALL) return this.ground(x, y, z);
    const index = this.terrain.index(x, y, z);
    const solid = this.sites.get(index)?.isWhole !== false && this.solids.get(index);
    return solid ? surfaceOf(solid) : this.wall;
  }

  /** The colour, with a little grain. */
  tint({ look, colour }: Surface, x: number, y: number): string {
    const grain = look === "tiles" ? ((x + y) % 2) * -0.02 : (noise(x, y) - 0.7) * 0.014;
    return look === "wall" ? colour : shade(colour, grain);
  }

  /** What stands on the sites that pass the test. */
  standing(test: (site: Lot) => boolean): { houses: House[]; trees: Tree[] } {
    const stands = ({ site }: { site: Site }): boolean => site.isWhole && test(site);
    return { houses: this.houses.filter(stands), trees: this.trees.filter(stands) };
  }

  /** Follows a change of the terrain. Returns the cells that may now look otherwise. */
  noteChange([x, y, z]: Triple): Lot {
    const site = this.sites.get(this.terrain.index(x, y, z));
    if (site) {
      site.isWhole = this.cellsOf(site).every(
        (index) => this.kind(...this.terrain.cellAt(index)) === WALL,
      );
    }
    // Shadows, wall fronts, crowns and the way that a door runs all reach into the next cell.
    return grown(site ?? { x, y, width: 1, depth: 1 }, 1);
  }

  private ground(x: number, y: number, z: number): Surface {
    const { terrain, placeOf, grounds } = this;
    if (placeOf.length === 0) return grounds[0];
    let place = placeOf[terrain.index(x, y, z)];
    if (place !== 0) return grounds[place];
    // Doorways and gates take the ground beside them. A place with its own look keeps its outline.
    for (const [dx, dy] of SIDES) {
      if (terrain.kindAtStart(x + dx, y + dy, z) === WALL) continue;
      const next = placeOf[terrain.index(x + dx, y + dy, z)];
      if (next !== 0 && !grounds[next].isOwn && (place === 0 || next < place)) place = next;
    }
    return grounds[place];
  }

  private layPlace({ from, to }: Place, ground: number): void {
    const { terrain } = this;
    for (let z = from[2]; z <= to[2]; z++) {
      for (let y = from[1]; y <= to[1]; y++) {
        this.placeOf.fill(ground, terrain.index(from[0], y, z), terrain.index(to[0], y, z) + 1);
      }
    }
  }

  private cellsOf({ x, y, width, depth }: Lot): number[] {
    return Array.from({ length: width * depth }, (_, i) =>
      this.terrain.index(x + (i % width), y + Math.floor(i / width), 0),
    );
  }

  private addSite(lot: Lot): Site {
    const site = { ...lot, isWhole: true };
    for (const index of this.cellsOf(lot)) this.sites.set(index, site);
    return site;
  }

  private groundsAround(x: number, y: number): Set<Ground | Solid> {
    const found = new Set<Ground | Solid>();
    for (let i = 0; i < 9; i++) {
      const [east, south] = [x + (i % 3) - 1, y + Math.floor(i / 3) - 1];
      if (this.terrain.kind(east, south, 0) !== WALL) found.add(this.ground(east, south, 0).look);
    }
    return found;
  }

  private buildTown(): void {
    const { terrain, solids } = this;
    const vacant = new Set<number>();
    for (let index = 0; index < terrain.width * terrain.depth; index++) {
      const [x, y] = terrain.cellAt(index);
      if (terrain.kind(x, y, 0) !== WALL) continue;
      const around = this.groundsAround(x, y);
      if (around.has("boards") || around.has("carpet") || around.has("tiles")) continue;
      solids.set(index, around.has("grass") ? "hedge" : "garden");
      if (!around.has("grass")) vacant.add(index);
    }
    for (const [index, solid] of solids) if (solid === "hedge") this.plantIfAlone(index);
    for (const index of vacant) this.buildOn(this.addSite(this.takeLot(index, vacant)));
    this.trees.sort((a, b) => a.y - b.y);
  }

  /** A square of one or four shut cells amid grass is a tree. */
  private plantIfAlone(index: number): void {
    const [x, y] = this.terrain.cellAt(index);
    const shut = (dx: number, dy: number): boolean => this.terrain.kind(x + dx, y + dy, 0) === WALL;
    const side = shut(1, 1) ? 2 : 1;
    const inside = (offset: number): boolean => offset >= 0 && offset < side;
    for (let dy = -1; dy <= side; dy++) {
      for (let dx = -1; dx <= side; dx++) {
        if (shut(dx, dy) !== (inside(dx) && inside(dy))) return;
      }
    }
    const site = this.addSite({ x, y, width: side, depth: side });
    for (const cell of this.cellsOf(site)) this.solids.set(cell, "tree");
    this.trees.push({ site, x: x + side / 2, y: y + side / 2, radius: side * 0.6 });
  }

  private takeLot(index: number, vacant: Set<number>): Lot {
    const { terrain } = this;
    const [x, y] = terrain.cellAt(index);
    const row = (south: number, width: number): number[] =>
      Array.from({ length: width }, (_, dx) => terrain.index(x + dx, south, 0));
    const free = (south: number, width: number): boolean =>
      x + width <= terrain.width && row(south, width).every((cell) => vacant.has(cell));
    let [width, depth] = [1, 1];
    while (width < pick([4, 4, 5, 6], x, y) && free(y, width + 1)) width++;
    while (depth < 4 && free(y + depth, width)) depth++;
    for (let dy = 0; dy < depth; dy++) row(y + dy, width).forEach((cell) => vacant.delete(cell));
    return { x, y, width, depth };
  }

  private buildOn(site: Site): void {
    const { x, y, width, depth } = site;
    if (width >= 3 && depth >= 3 && noise(y, x, 1) < 0.8) {
      this.houses.push({ x, y, width, depth, site, roof: pick(ROOFS, x, y, 2) });
      return;
    }
    const step = Math.min(width, depth, 2);
    for (let dy = 0; dy + step <= depth; dy += step) {
      for (let dx = 0; dx + step <= width; dx += step) {
        const radius = step * (0.38 + 0.17 * noise(x + dx, y + dy));
        this.trees.push({ site, x: x + dx + step / 2, y: y + dy + step / 2, radius });
      }
    }
  }
}
