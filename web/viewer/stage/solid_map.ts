import {
  BoxGeometry,
  BufferGeometry,
  CanvasTexture,
  Color,
  ConeGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  IcosahedronGeometry,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  OrthographicCamera,
  Scene,
  SRGBColorSpace,
  WebGLRenderer,
} from "three";
import { AIR, LADDER, STAIRS, WALL } from "../model/terrain";
import type { Camera } from "./camera";
import { doorParts, type Block } from "./doors";
import { BACKDROP, noise, shade } from "./paint";
import { meet, type Lot, type Scenery } from "./scenery";
import type { Surface } from "./surfaces";

const SLAB = 0.18;
/** Blocks overlap by this much, so that no crack shows between them. */
const SEAM = 0.004;
const LOW_WALL = 0.55;
/** Of one shape, shared out among the chunks. */
const MOST_PIECES = 600_000;
/** Cells along a chunk, unless the map would then have more chunks along a side than the most. */
const CHUNK = 32;
const MOST_CHUNKS_ASIDE = 32;
/** Of a layer. Any change casts all shadows anew, and on a larger map they are too coarse to see. */
const MOST_CELLS_WITH_SHADOWS = 256 * 256;

type Chunk = Lot & { model: Group };

/** Many pieces of one shape, drawn in one call. */
class Batch {
  private readonly pieces: [Block, string][] = [];

  constructor(
    private readonly shape: BufferGeometry,
    private readonly material: MeshLambertMaterial,
  ) {}

  add(colour: string, ...block: Block): void {
    this.pieces.push([block, colour]);
  }

  /** Of the first pieces. Nothing if there are none. */
  takeMesh(most: number): InstancedMesh | undefined {
    const pieces = this.pieces.splice(0).slice(0, most);
    if (pieces.length === 0) return undefined;
    const mesh = new InstancedMesh(this.shape, this.material, pieces.length);
    const [matrix, colour] = [new Matrix4(), new Color()];
    pieces.forEach(([[x, y, up, width, depth, height], name], i) => {
      matrix
        .makeScale(width + SEAM, height, depth + SEAM)
        .setPosition(x + width / 2, up + height / 2, y + depth / 2);
      mesh.setMatrixAt(i, matrix);
      mesh.setColorAt(i, colour.set(name));
    });
    mesh.castShadow = mesh.receiveShadow = !this.material.transparent;
    return mesh;
  }
}

/**
 * The map in three dimensions, cut away above the camera's floor. It is built in square chunks, so
 * that a change rebuilds only those that it touches. Throws without WebGL.
 */
export class SolidMap {
  private readonly renderer = new WebGLRenderer({ antialias: true });
  private readonly scene = new Scene();
  private readonly lens = new OrthographicCamera();
  private readonly matte = new MeshLambertMaterial({ flatShading: true });
  private readonly blocks = new Batch(new BoxGeometry(), this.matte);
  private readonly crowns = new Batch(new IcosahedronGeometry(0.5, 1), this.matte);
  private readonly roofs = new Batch(
    new ConeGeometry(Math.SQRT1_2, 1, 4).rotateY(Math.PI / 4),
    this.matte,
  );
  private readonly panes = new Batch(
    new BoxGeometry(),
    new MeshLambertMaterial({ transparent: true, opacity: 0.13, depthWrite: false }),
  );
  private readonly tiled = new Map<Surface, Batch>();
  private readonly reach: number;
  private readonly side: number;
  /** By row, then column. */
  private readonly chunks: Chunk[][];
  private readonly stale = new Set<Chunk>();
  private builtFloor = -1;
  private drawnView = "";

  constructor(
    private readonly scenery: Scenery,
    private readonly storey: number,
  ) {
    const { width, depth, layers } = scenery.terrain;
    this.reach = Math.hypot(width, depth, layers * storey);
    const sun = new DirectionalLight("#fff6e6", 1.25);
    sun.target.position.set(width / 2, 0, depth / 2);
    sun.position.set(width / 2 - this.reach * 0.3, this.reach, depth / 2 + this.reach * 0.45);
    sun.castShadow = width * depth <= MOST_CELLS_WITH_SHADOWS;
    const half = this.reach * 0.6;
    Object.assign(sun.shadow.camera, {
      left: -half,
      right: half,
      top: half,
      bottom: -half,
      far: 3 * this.reach,
    });
    Object.assign(sun.shadow, { normalBias: this.reach / 800, intensity: 0.7 });
    sun.shadow.mapSize.set(2048, 2048);
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.scene.background = new Color(BACKDROP);
    this.scene.add(sun, sun.target, new HemisphereLight("#ffffff", "#b9aa98", 2.05));

    const side = Math.max(CHUNK, Math.ceil(Math.max(width, depth) / MOST_CHUNKS_ASIDE));
    const starts = (cells: number): number[] =>
      Array.from({ length: Math.ceil(cells / side) }, (_, i) => i * side);
    this.side = side;
    this.chunks = starts(depth).map((y) =>
      starts(width).map((x) => ({
        x,
        y,
        width: Math.min(side, width - x),
        depth: Math.min(side, depth - y),
        model: new Group(),
      })),
    );
    this.scene.add(...this.chunks.flat().map(({ model }) => model));
  }

  /** Those cells may look otherwise now. */
  invalidate({ x, y, width, depth }: Lot): void {
    const span = (from: number, cells: number): [number, number] => [
      Math.max(Math.floor(from / this.side), 0),
      Math.ceil((from + cells) / this.side),
    ];
    for (const row of this.chunks.slice(...span(y, depth))) {
      for (const chunk of row.slice(...span(x, width))) this.stale.add(chunk);
    }
  }

  get element(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  draw(camera: Camera): void {
    if (camera.key === this.drawnView && this.stale.size === 0) return;
    this.drawnView = camera.key;
    for (const chunk of camera.floor === this.builtFloor ? this.stale : this.chunks.flat())
      this.build(chunk, camera.floor);
    this.stale.clear();
    this.builtFloor = camera.floor;
    const { width, height, scale, centre, azimuth, elevation } = camera;
    const { renderer, lens, reach } = this;
    if (
      this.element.width !== Math.floor(width * devicePixelRatio) ||
      this.element.height !== Math.floor(height * devicePixelRatio)
    ) {
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    const [right, top] = [width / 2 / scale, height / 2 / scale];
    Object.assign(lens, {
      left: -right,
      right,
      top,
      bottom: -top,
      near: -2 * reach,
      far: 2 * reach,
    });
    lens.position.set(centre.x, centre.z * this.storey, centre.y);
    lens.rotation.set(-elevation, azimuth, 0, "YXZ");
    lens.updateProjectionMatrix();
    renderer.render(this.scene, lens);
  }

  private build(chunk: Chunk, floor: number): void {
    const { terrain } = this.scenery;
    const share = (chunk.width * chunk.depth) / (terrain.width * terrain.depth);
    for (let z = floor; z >= 0; z--) {
      for (let y = chunk.y; y < chunk.y + chunk.depth; y++) this.buildRow(chunk, y, z, floor);
    }
    this.buildTown(chunk);
    for (const mesh of chunk.model.children) (mesh as InstancedMesh).dispose();
    chunk.model.clear();
    for (const batch of [
      this.blocks,
      this.crowns,
      this.roofs,
      this.panes,
      ...this.tiled.values(),
    ]) {
      const mesh = batch.takeMesh(Math.ceil(MOST_PIECES * share));
      if (mesh) chunk.model.add(mesh);
    }
    this.renderer.shadowMap.needsUpdate = true;
  }

  /** A run of cells, each with the surface's image, or else one block of its colour made lighter. */
  private cover(surface: Surface, light: number, ...block: Block): void {
    if (!surface.tile) return this.blocks.add(shade(surface.colour, light), ...block);
    if (!this.tiled.has(surface)) {
      const map = new CanvasTexture(surface.tile);
      map.colorSpace = SRGBColorSpace;
      this.tiled.set(surface, new Batch(new BoxGeometry(), new MeshLambertMaterial({ map })));
    }
    const [x, y, up, width, depth, height] = block;
    for (let cell = x; cell < x + width; cell++)
      this.tiled.get(surface)!.add("#ffffff", cell, y, up, 1, depth, height);
  }

  /** Cells that look the same become one block. */
  private buildRow(chunk: Lot, y: number, z: number, floor: number): void {
    const { scenery, storey } = this;
    const { terrain } = scenery;
    const bears = (x: number): boolean => z < floor && terrain.kind(x, y, z + 1) === AIR;
    const [up, right] = [z * storey, chunk.x + chunk.width];
    for (let x = chunk.x, end = x; x < right; x = end) {
      const [kind, surface] = [scenery.kind(x, y, z), scenery.surface(x, y, z)];
      const isAlike = (other: number): boolean =>
        scenery.kind(other, y, z) === kind &&
        scenery.surface(other, y, z) === surface &&
        bears(other) === bears(x);
      do end++;
      while (end < right && isAlike(end));
      const [{ look, colour }, width] = [surface, end - x];
      const shaft = kind === AIR || (kind === LADDER && terrain.kind(x, y, z - 1) === LADDER);
      if (z === 0 || !(shaft || (kind === WALL && storey === 1))) {
        if (kind === WALL) this.blocks.add(colour, x, y, up - SLAB, width, 1, SLAB);
        else this.cover(surface, 0, x, y, up - SLAB, width, 1, SLAB);
      }
      if (kind !== WALL) {
        for (let cell = x; cell < end; cell++) {
          this.buildWayUp(cell, y, z, kind);
          for (const [paint, [east, south, above, ...size]] of doorParts(terrain, cell, y, z))
            this.blocks.add(paint, east, south, up + above, ...size);
        }
      } else if (storey === 1 || bears(x)) {
        this.cover(surface, 0.5 * (z / terrain.layers), x, y, up, width, 1, storey);
      } else if (look === "wall" || look === "hedge") {
        this.cover(
          surface,
          look === "wall" && !surface.isOwn ? 0.3 : 0,
          x,
          y,
          up,
          width,
          1,
          LOW_WALL,
        );
        if (z < floor)
          this.panes.add(colour, x, y, up + LOW_WALL, width, 1, storey - LOW_WALL - SLAB);
      }
    }
  }

  private buildWayUp(x: number, y: number, z: number, kind: string): void {
    const { blocks, storey } = this;
    const up = z * storey;
    if (kind === LADDER) {
      const height = this.scenery.terrain.kind(x, y, z + 1) === LADDER ? storey : LOW_WALL;
      for (const side of [0.15, 0.77])
        blocks.add("#8a6a4f", x + side, y + 0.1, up, 0.08, 0.08, height);
      for (let rung = 0.3; rung < height; rung += 0.4)
        blocks.add("#8a6a4f", x + 0.15, y + 0.1, up + rung, 0.7, 0.06, 0.06);
    }
    const way = STAIRS.indexOf(kind);
    const steps = 7;
    for (let step = 0; step < steps && way >= 0; step++) {
      const along = (way < 2 ? step : steps - 1 - step) / steps;
      const height = ((step + 1) / steps) * storey;
      if (way % 2 === 0) blocks.add("#c79f70", x + along, y, up, 1 / steps, 1, height);
      else blocks.add("#c79f70", x, y + along, up, 1, 1 / steps, height);
    }
  }

  /** A site belongs to the chunk that holds its first cell. */
  private buildTown(chunk: Lot): void {
    const { houses, trees } = this.scenery.standing(({ x, y }) =>
      meet({ x, y, width: 1, depth: 1 }, chunk),
    );
    for (const { x, y, width, depth, roof } of houses) {
      const height = 1.1 + 0.6 * noise(x, y);
      this.blocks.add("#f6eddc", x + 0.4, y + 0.4, 0, width - 0.8, depth - 0.8, height);
      this.roofs.add(roof, x + 0.15, y + 0.15, height, width - 0.3, depth - 0.3, 1.2);
      for (let bay = 1; bay < width; bay++) {
        this.blocks.add("#9db5c4", x + bay - 0.2, y + 0.38, 0.45, 0.4, depth - 0.76, 0.42);
      }
      for (let bay = 1; bay < depth; bay++) {
        this.blocks.add("#9db5c4", x + 0.38, y + bay - 0.2, 0.45, width - 0.76, 0.4, 0.42);
      }
    }
    for (const { x, y, radius } of trees) {
      const [trunk, size] = [radius * 0.25, radius * 1.9];
      const green = shade("#6ea36a", (noise(x * 2, y * 2) - 0.4) * 0.25);
      this.blocks.add("#8a6a4f", x - trunk / 2, y - trunk / 2, 0, trunk, trunk, radius);
      this.crowns.add(green, x - size / 2, y - size / 2, radius * 0.6, size, size, size);
    }
  }
}
