import { clamp } from "../model/numbers";
import { AIR, layerOf, type Point, type Terrain } from "../model/terrain";
import type { Pen } from "./paint";

export interface Spot {
  x: number;
  y: number;
}

export interface Margins {
  side: number;
  top: number;
  bottom: number;
}

const MOST_SCALE = 140;
/** A map with more layers than this is taken for voxels, not for the storeys of a building. */
const MOST_STOREYS = 12;

/** A parallel projection. The flat map is the view from straight above. */
export class Camera {
  width = 1;
  height = 1;
  centre: Point;
  /** Pixels along a cell. */
  scale = 16;
  solid = false;
  /** The highest layer in view. */
  floor = 0;
  /** How tall a layer is drawn, in cells. */
  readonly storey: number;
  private orbit = { azimuth: 0.55, elevation: 0.62 };

  constructor(private readonly terrain: Terrain) {
    this.centre = { x: terrain.width / 2, y: terrain.depth / 2, z: 0 };
    this.storey = terrain.layers > MOST_STOREYS ? 1 : 4.5;
  }

  get azimuth(): number {
    return this.solid ? this.orbit.azimuth : 0;
  }

  get elevation(): number {
    return this.solid ? this.orbit.elevation : Math.PI / 2;
  }

  /** Differs whenever the picture would. */
  get key(): string {
    const { width, height, centre, scale, floor, azimuth, elevation } = this;
    return [width, height, centre.x, centre.y, centre.z, scale, floor, azimuth, elevation].join();
  }

  project({ x, y, z }: Point): Spot {
    const [across, along] = this.turned(x - this.centre.x, y - this.centre.y, this.azimuth);
    const rise = (z - this.centre.z) * this.storey * Math.cos(this.elevation);
    return {
      x: this.width / 2 + across * this.scale,
      y: this.height / 2 + (along * Math.sin(this.elevation) - rise) * this.scale,
    };
  }

  /** The point of that layer's floor that is under a spot of the screen. */
  unproject(spot: Spot, z = this.floor): Point {
    const origin = this.project({ ...this.centre, z });
    const [x, y] = this.onGround(spot.x - origin.x, spot.y - origin.y);
    return { x: this.centre.x + x, y: this.centre.y + y, z };
  }

  /** The cells east and south that so many pixels right and down stand for. */
  onGround(right: number, down: number): [number, number] {
    const along = down / Math.sin(this.elevation);
    return this.turned(right / this.scale, along / this.scale, -this.azimuth);
  }

  /** Lets the pen draw on a layer's floor, in cells. */
  lay(pen: Pen, z: number): void {
    const [o, x, y] = [
      [0, 0],
      [1, 0],
      [0, 1],
    ].map(([east, south]) => this.project({ x: east, y: south, z }));
    pen.transform(x.x - o.x, x.y - o.y, y.x - o.x, y.y - o.y, o.x, o.y);
  }

  /** Whether the spot is on the canvas. */
  shows({ x, y }: Spot): boolean {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** The nearest spot round which so many pixels, across and down, are still on the canvas. */
  inset({ x, y }: Spot, across: number, down = across): Spot {
    return { x: clamp(x, across, this.width - across), y: clamp(y, down, this.height - down) };
  }

  /** Whether it is cut away, or under a floor that is not. */
  hides(point: Point): boolean {
    if (layerOf(point) > this.floor) return true;
    const spot = this.project({ ...point, z: point.z + 0.6 / this.storey });
    for (let z = layerOf(point) + 1; z <= this.floor; z++) {
      const { x, y } = this.unproject(spot, z);
      const cell = [Math.floor(x), Math.floor(y), z] as const;
      if (this.terrain.contains(...cell) && this.terrain.kind(...cell) !== AIR) return true;
    }
    return false;
  }

  pan(right: number, down: number): void {
    const [x, y] = this.onGround(right, down);
    const { width, depth } = this.terrain;
    this.centre.x = clamp(this.centre.x + x, -width / 2, 1.5 * width);
    this.centre.y = clamp(this.centre.y + y, -depth / 2, 1.5 * depth);
  }

  /** Keeps the spot where it is. */
  zoom(factor: number, { x, y }: Spot = { x: this.width / 2, y: this.height / 2 }): void {
    const least =
      0.4 * Math.min(this.width / this.terrain.width, this.height / this.terrain.depth, 20);
    const [right, down] = [x - this.width / 2, y - this.height / 2];
    this.pan(right, down);
    this.scale = clamp(this.scale * factor, least, MOST_SCALE);
    this.pan(-right, -down);
  }

  turn(azimuth: number, elevation: number): void {
    this.orbit.azimuth += azimuth;
    this.orbit.elevation = clamp(this.orbit.elevation + elevation, 0.15, 1.5);
  }

  /**
   * Moves part of the way to where all the points are in view, with those margins in pixels. It
   * shows as little as it can of what lies beyond the map's `corners`.
   */
  frame(
    points: Point[],
    corners: Point[],
    margins: Margins,
    mostScale: number,
    part: number,
  ): void {
    // In cells along the screen's axes, from its top left.
    const extent = (all: Point[], axis: keyof Spot): [number, number] => {
      const values = all.map((point) => this.project(point)[axis] / this.scale);
      return [Math.min(...values), Math.max(...values)];
    };
    const axes = [
      ["x", this.width, margins.side, margins.side],
      ["y", this.height, margins.top, margins.bottom],
    ] as const;
    const scales = axes.map(([axis, pixels, before, after]) => {
      const [least, most] = extent(points, axis);
      return Math.max(pixels - before - after, pixels / 2) / (most - least);
    });
    const scale = Math.min(...scales, mostScale);
    const [x, y] = axes.map(([axis, pixels, before, after]) => {
      const [[least, most], [first, last]] = [extent(points, axis), extent(corners, axis)];
      const half = pixels / 2 / scale;
      // Between two limits, or midway if they cross.
      const within = (value: number, low: number, high: number): number =>
        low < high ? clamp(value, low, high) : (low + high) / 2;
      const onMap = within((least + most) / 2, first + half, last - half);
      return within(onMap, most + after / scale - half, least - before / scale + half) * this.scale;
    });
    const z = points.reduce((sum, point) => sum + point.z, 0) / points.length;
    this.approach(this.unproject({ x, y }, z), scale, part);
  }

  approach(goal: Point, scale: number, part: number): void {
    const spot = this.project(goal);
    const off = Math.hypot(spot.x - this.width / 2, spot.y - this.height / 2);
    // It comes to rest, so that a still picture is not drawn again.
    if (off < 0.5 && Math.abs(Math.log(scale / this.scale)) < 0.002) return;
    for (const axis of ["x", "y", "z"] as const) {
      this.centre[axis] += (goal[axis] - this.centre[axis]) * part;
    }
    this.scale *= (scale / this.scale) ** part;
  }

  private turned(x: number, y: number, angle: number): [number, number] {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [x * cos - y * sin, x * sin + y * cos];
  }
}
