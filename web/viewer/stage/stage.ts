import { h } from "../../common/dom";
import type { Triple } from "../model/data";
import { clamp } from "../model/numbers";
import type { Figure } from "../model/scene";
import { cellOf, layerOf, pointOf, WALL, type Point } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Viewer } from "../model/viewer";
import { actorOf, whereabouts } from "./actors";
import { BUBBLE_TICKS } from "./bubbles";
import { Camera, type Spot } from "./camera";
import { Cast, MOST_NAMED } from "./cast";
import { attendedBy, drawAttention, Fields } from "./fields";
import { FlatMap } from "./flat_map";
import { drawFog, drawLabel, drawMindMarks, drawWorldMarks } from "./overlays";
import { finish, font, oval, type Box, type Pen } from "./paint";
import { PlaceNames } from "./place_names";
import { Scenery } from "./scenery";
import { SolidMap } from "./solid_map";
import { drawThing, hasLikeness } from "./things";

/** Cells across the view when the camera closes in. */
const CLOSE_UP = 17;
/** A cast with fewer cells than this for each fills its map. The camera shows all of it, and holds still. */
const LEAST_CELLS_TO_ROAM = 25;

/** The picture of the world. The map is flat or solid; all that moves is painted over it. */
export class Stage {
  readonly canvas = h("canvas", { class: "picture", tabindex: 0, role: "img" });
  readonly camera: Camera;
  readonly fields = new Fields();
  showsAttention = true;
  /** Pixels for the buttons below the map. */
  toolsHeight = 0;
  /** Where the player was last sent. */
  goal?: Point;
  private readonly pen = this.canvas.getContext("2d")!;
  private readonly scenery: Scenery;
  private readonly flat: FlatMap;
  private solid?: SolidMap;
  private readonly cast: Cast;
  private readonly placeNames: PlaceNames;
  /** What the page lays over the canvas. */
  private covered: Box[] = [];
  private drawn = "";
  private pictured = { time: -Infinity, solid: false };
  private framing = "";
  private closingIn = false;
  private settled = false;

  constructor(private readonly viewer: Viewer) {
    this.camera = new Camera(viewer.terrain);
    this.scenery = new Scenery(viewer.terrain, viewer.introduction.places, viewer.teams);
    this.flat = new FlatMap(this.scenery);
    this.cast = new Cast(viewer, this.camera, this.pen);
    this.placeNames = new PlaceNames(viewer.introduction.places);
  }

  figureAt(spot: Spot, slack: number): Figure | undefined {
    return this.cast.figureAt(spot, slack);
  }

  /** Keeps words from under those elements. */
  keepClearOf(elements: Iterable<Element>): void {
    const { left, top } = this.canvas.getBoundingClientRect();
    const covered = [...elements]
      .map((element) => element.getBoundingClientRect())
      .filter(({ width }) => width > 0)
      .map(({ x, y, width, height }) => ({ x: x - left, y: y - top, width, height }));
    if (JSON.stringify(covered) !== JSON.stringify(this.covered)) this.drawn = "";
    this.covered = covered;
  }

  /** Following keeps the user's zoom. Any other framing gives way to the ghost. */
  zoom(factor: number, spot?: Spot): void {
    const follows = this.viewer.framing === "follow";
    if (!follows) this.viewer.choose({ framing: "ghost" });
    this.closingIn = false;
    this.camera.zoom(factor, follows ? undefined : spot);
  }

  pan(right: number, down: number): void {
    this.viewer.choose({ framing: "ghost" });
    this.camera.pan(right, down);
  }

  /** Puts the camera where a link says, with so many cells across its shorter side. */
  lookAt(centre: Point | undefined, cellsAcross: number): void {
    const { camera, canvas } = this;
    [this.framing, this.closingIn] = [this.viewer.framing, false];
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    camera.centre = centre ?? camera.centre;
    camera.zoom(Math.min(camera.width, camera.height) / cellsAcross / camera.scale);
  }

  climb(layers: number): void {
    this.viewer.choose({
      floor: clamp(
        (this.viewer.floor ?? this.camera.floor) + layers,
        0,
        this.viewer.terrain.layers - 1,
      ),
    });
  }

  update(seconds: number): void {
    const { viewer, camera, canvas } = this;
    const time = clamp(viewer.playback.time, viewer.scene.tick - 1, viewer.scene.tick);
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    if (camera.width * camera.height === 0) return;
    this.chooseMap();
    this.followChanges();
    this.aim(time, seconds);
    const versions = [viewer.version, viewer.cache.version];
    const key = [camera.key, time, viewer.playback.playing, ...versions, devicePixelRatio].join();
    if (key === this.drawn && !this.cast.isMoving) return;
    this.drawn = key;
    this.forgetAtCut(time);
    this.draw(time, seconds);
  }

  /** Words keep their spots from picture to picture, but not over a jump or a change of view. */
  private forgetAtCut(time: number): void {
    const [before, { solid }] = [this.pictured, this.viewer];
    this.pictured = { time, solid };
    if (solid === before.solid && time >= before.time && time <= before.time + BUBBLE_TICKS) return;
    this.cast.forget();
    this.placeNames.forget();
  }

  /** The part of its way that something goes in those seconds. The higher the rate, the sooner it is there. */
  private eased(rate: number, seconds: number): number {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    return this.settled && !calm ? 1 - Math.exp(-seconds * rate) : 1;
  }

  private followChanges(): void {
    const { viewer } = this;
    const { scene, terrain } = viewer;
    for (const cell of terrain.show(viewer.cellsInView() ?? scene.cells, scene.doors)) {
      const lot = this.scenery.noteChange(cell);
      this.flat.invalidate(lot);
      this.solid?.invalidate(lot);
      this.drawn = "";
    }
  }

  private chooseMap(): void {
    const { viewer, camera } = this;
    if (viewer.solid && !this.solid) {
      try {
        this.solid = new SolidMap(this.scenery, camera.storey);
        this.canvas.before(this.solid.element);
      } catch {
        viewer.choose({ solid: false });
        viewer.notify("The 3D view needs WebGL, which this browser does not offer.");
      }
    }
    camera.solid = viewer.solid;
    if (this.solid) this.solid.element.hidden = !viewer.solid;
  }

  private aim(time: number, seconds: number): void {
    const { viewer, camera } = this;
    const { width, depth, layers } = viewer.terrain;
    const cast = this.visibleFigures().map((figure) => whereabouts(figure, time).point);
    // A player selects others to address them, and the camera stays with the player.
    const followed = viewer.scene.self ?? viewer.scene.find(viewer.player) ?? viewer.figure;
    const chosen = followed && whereabouts(followed, time).point;
    const alone = viewer.framing === "follow" || viewer.onlooker || !viewer.solid;
    const highest = cast.reduce(
      (top, point) => Math.max(top, layerOf(point)),
      cast.length ? 0 : layers - 1,
    );
    camera.floor = viewer.floor ?? (chosen && alone ? layerOf(chosen) : highest);

    const ease = (rate: number): number => this.eased(rate, seconds);
    // The scoreboard and the legend, but not a tall table such as the outcome.
    const feet = this.covered.map(({ y, height }) => y + height);
    const top = Math.max(0, ...feet.filter((foot) => foot < camera.height / 4));
    const roams =
      cast.length > 0 &&
      cast.length <= Math.min(MOST_NAMED, Math.max((width * depth) / LEAST_CELLS_TO_ROAM, 8));
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => ({
      x: i & 1 ? width : 0,
      y: i & 2 ? depth : 0,
      z: i & 4 ? camera.floor : 0,
    }));
    const close = Math.min(camera.width, camera.height) / CLOSE_UP;
    if (viewer.framing !== this.framing) this.closingIn = true;
    this.framing = viewer.framing;
    if (viewer.framing === "follow" && chosen) {
      camera.approach(chosen, this.closingIn ? close : camera.scale, ease(6));
    } else if (viewer.framing === "cast" && roams) {
      // Bubbles rise, so it leaves more room above than below.
      const side = Math.min(90, camera.width / 7);
      const margins = {
        side,
        top: Math.max(top + 50, Math.min(160, camera.height / 4)),
        bottom: this.toolsHeight + side / 2,
      };
      camera.frame(cast, corners, margins, close, ease(2));
    } else if (viewer.framing === "cast" || viewer.framing === "map") {
      const margins = {
        side: camera.width / 40,
        top: top + camera.height / 24,
        bottom: this.toolsHeight,
      };
      camera.frame(corners, corners, margins, 80, ease(6));
    }
    this.settled ||= viewer.scene.tick > 0;
  }

  private inSight(location: Triple): boolean {
    const { ownView, onlooker, terrain } = this.viewer;
    return ownView || !onlooker || terrain.sees(onlooker, location);
  }

  private visibleFigures(): Figure[] {
    return this.viewer.scene.present().filter((figure) => this.inSight(figure.at));
  }

  private draw(time: number, seconds: number): void {
    const { viewer, camera, canvas, pen } = this;
    const { scene, terrain } = viewer;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    pen.lineCap = pen.lineJoin = "round";

    const figures = this.visibleFigures();
    const names = figures.slice(0, MOST_NAMED).map(({ name }) => name);
    canvas.ariaLabel = `The map of ${viewer.introduction.world}, showing ${names.join(", ") || "nobody"}`;

    if (viewer.solid) this.solid?.draw(camera);
    else this.flat.draw(pen, camera);
    this.fields.draw(pen, camera, terrain, scene, time);
    const marks = drawWorldMarks(pen, camera, scene);
    const room = this.cast.arrange(figures, time, this.eased(7, seconds), this.covered, marks);
    this.placeNames.draw(pen, camera, [...marks, ...this.covered], [...room.bodies, ...room.names]);
    const { onlooker, figure: chosen } = viewer;
    if (onlooker) drawFog(pen, camera, terrain, actorOf(onlooker, time, camera, this.cast.size));
    if (chosen && this.showsAttention) drawAttention(pen, camera, attendedBy(chosen));
    if (chosen) drawMindMarks(pen, camera, chosen);
    this.drawProps(pen);
    this.cast.draw();
  }

  private drawProps(pen: Pen): void {
    const { camera, goal, viewer } = this;
    const size = clamp(camera.scale * 1.05, 17, 80);
    pen.font = font(11);
    for (const { kind, at, holder } of viewer.scene.props.values()) {
      if (holder !== 0 || !this.inSight(at) || camera.hides(pointOf(at))) continue;
      // An item in a wall is still to be dug out.
      pen.globalAlpha = viewer.terrain.kind(...cellOf(at)) === WALL ? 0.45 : 1;
      const { x, y } = camera.project(pointOf(at));
      finish(oval(pen, x, y + size * 0.15, size * 0.3, size * 0.12), "#2b283326");
      drawThing(pen, "items", kind, x, y + size * 0.15, size);
      if (camera.scale > 16 && !hasLikeness(kind))
        drawLabel(pen, camera, spaced(shortened(kind, 16)), { x, y }, size * 0.4 + 5);
    }
    pen.globalAlpha = 1;
    if (!goal || !viewer.player) return;
    const { x, y } = camera.project(goal);
    finish(oval(pen, x, y, size * 0.3, size * 0.18), "#fffdf899", 1.5);
  }
}
