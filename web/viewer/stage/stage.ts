import { h } from "../../common/dom";
import type { Triple } from "../model/data";
import { clamp } from "../model/numbers";
import type { Figure, Point } from "../model/scene";
import { cellOf, layerOf, pointOf, WALL } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Viewer } from "../model/viewer";
import {
  actorOf,
  bodySize,
  direct,
  drawActor,
  drawFooting,
  makeRoom,
  whereabouts,
  type Actor,
} from "./actors";
import { Camera, type Spot } from "./camera";
import { BUBBLE_TICKS, Captions, type NameTag } from "./captions";
import { attendedBy, drawAttention, Fields } from "./fields";
import { colourOf, drawItem, hasLikeness } from "./figures";
import { FlatMap } from "./flat_map";
import { drawDeed, GESTURE_TICKS, isDeed } from "./gestures";
import { drawFog, drawMindMarks, drawPlaces, drawWorldMarks } from "./overlays";
import { finish, font, label, oval, type Pen } from "./paint";
import { Scenery } from "./scenery";
import { SolidMap } from "./solid_map";

const MOST_NAMED = 40;
/** Cells across the view when the camera closes in. */
const CLOSE_UP = 17;

/** The picture of the world. The map is flat or solid; all that moves is painted over it. */
export class Stage {
  readonly canvas = h("canvas", { class: "picture", tabindex: 0, role: "img" });
  readonly camera: Camera;
  readonly fields = new Fields();
  showsAttention = true;
  /** Where the player was last sent. */
  goal?: Point;
  private readonly pen = this.canvas.getContext("2d")!;
  private readonly scenery: Scenery;
  private readonly flat: FlatMap;
  private solid?: SolidMap;
  private actors = new Map<string, Actor>();
  private size = 40;
  private drawn = "";
  private framing = "";
  private closingIn = false;
  private settled = false;

  constructor(private readonly viewer: Viewer) {
    this.camera = new Camera(viewer.terrain);
    this.scenery = new Scenery(viewer.terrain, viewer.introduction.places, viewer.teams);
    this.flat = new FlatMap(this.scenery);
  }

  figureAt({ x, y }: Spot): Figure | undefined {
    const distance = ({ feet, head }: Actor): number =>
      Math.hypot(feet.x - x, (feet.y + head.y) / 2 - y);
    const [nearest] = [...this.actors.values()].sort((a, b) => distance(a) - distance(b));
    return nearest && distance(nearest) < Math.max(this.size * 0.5, 10)
      ? nearest.figure
      : undefined;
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
    const key = [camera.key, time, viewer.version, viewer.cache.version, devicePixelRatio].join();
    if (key === this.drawn) return;
    this.drawn = key;
    this.draw(time);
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

    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const ease = (rate: number): number =>
      this.settled && !calm ? 1 - Math.exp(-seconds * rate) : 1;
    const close = Math.min(camera.width, camera.height) / CLOSE_UP;
    if (viewer.framing !== this.framing) this.closingIn = true;
    this.framing = viewer.framing;
    if (viewer.framing === "follow" && chosen) {
      camera.approach(chosen, this.closingIn ? close : camera.scale, ease(6));
    } else if (viewer.framing === "cast" && cast.length > 0 && cast.length <= MOST_NAMED) {
      // Bubbles rise, so it leaves more room above than below.
      const above = cast.map((point) =>
        camera.unproject(
          {
            ...camera.project(point),
            y: camera.project(point).y - Math.max(2.5 * camera.scale, 70),
          },
          point.z,
        ),
      );
      camera.frame([...cast, ...above], 90, close, ease(2));
    } else if (viewer.framing === "cast" || viewer.framing === "map") {
      const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => ({
        x: i & 1 ? width : 0,
        y: i & 2 ? depth : 0,
        z: i & 4 ? camera.floor : 0,
      }));
      // The margin keeps those at the edge clear of the legend and the buttons.
      camera.frame(corners, 60, 80, ease(6));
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

  private draw(time: number): void {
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
    this.size = bodySize(camera, figures.length);
    const near = ({ x, y }: Spot): boolean =>
      Math.abs(x - camera.width / 2) < camera.width / 2 + this.size &&
      Math.abs(y - camera.height / 2) < camera.height / 2 + this.size;
    const actors = figures
      .map((figure) => actorOf(figure, time, camera, this.size))
      .filter(({ feet }) => near(feet));
    if (actors.length <= MOST_NAMED) makeRoom(actors, this.size);
    this.actors = new Map(actors.map((actor) => [actor.figure.name, actor]));
    const names = figures.slice(0, MOST_NAMED).map(({ name }) => name);
    canvas.ariaLabel = `The map of ${viewer.introduction.world}, showing ${names.join(", ") || "nobody"}`;

    if (viewer.solid) this.solid?.draw(camera);
    else this.flat.draw(pen, camera);
    this.fields.draw(pen, camera, terrain, scene, time);
    drawPlaces(pen, camera, viewer.introduction.places, drawWorldMarks(pen, camera, scene));
    const { onlooker, figure: chosen } = viewer;
    if (onlooker) drawFog(pen, camera, terrain, actorOf(onlooker, time, camera, this.size));
    if (chosen && this.showsAttention) drawAttention(pen, camera, attendedBy(chosen));
    if (chosen) drawMindMarks(pen, camera, chosen);
    this.drawProps(pen);
    this.drawCast(pen, actors, time);
  }

  private drawProps(pen: Pen): void {
    const { camera, goal, viewer } = this;
    const size = clamp(camera.scale * 1.05, 14, 80);
    pen.font = font(11);
    for (const { kind, at, holder } of viewer.scene.props.values()) {
      if (holder !== 0 || !this.inSight(at) || camera.hides(pointOf(at))) continue;
      // An item in a wall is still to be dug out.
      pen.globalAlpha = viewer.terrain.kind(...cellOf(at)) === WALL ? 0.45 : 1;
      const { x, y } = camera.project(pointOf(at));
      finish(oval(pen, x, y + size * 0.15, size * 0.3, size * 0.12), "#2b283326");
      drawItem(pen, kind, x, y + size * 0.15, size);
      if (camera.scale > 24 && !hasLikeness(kind))
        label(pen, spaced(shortened(kind, 16)), x, y + size * 0.4 + 5);
    }
    pen.globalAlpha = 1;
    if (!goal || !viewer.player) return;
    const { x, y } = camera.project(goal);
    finish(oval(pen, x, y, size * 0.3, size * 0.18), "#fffdf899", 1.5);
  }

  private drawCast(pen: Pen, actors: Actor[], time: number): void {
    const { viewer, size, camera } = this;
    const entries = viewer.cache.recentEntries(viewer.scene.tick, BUBBLE_TICKS);
    direct(this.actors, entries, time);
    actors.sort((a, b) => layerOf(a.point) - layerOf(b.point) || a.feet.y - b.feet.y);
    const chosen = viewer.figure;
    for (const actor of actors.filter(({ hidden }) => !hidden))
      drawFooting(pen, camera, actor, size, actor.figure === chosen, viewer.teamOf(actor.figure));
    const carried = new Map(actors.map(({ figure }): [number, string[]] => [figure.id, []]));
    for (const { holder, kind } of viewer.scene.props.values()) carried.get(holder)?.push(kind);
    for (const actor of actors) {
      pen.globalAlpha = actor.hidden ? 0.35 : 1;
      drawActor(pen, actor, size, time, carried.get(actor.figure.id)!);
    }
    pen.globalAlpha = 1;
    for (const entry of entries.filter(isDeed)) {
      const [from, age] = [this.actors.get(entry.from)?.head, time - entry.tick + 1];
      if (!from || age > GESTURE_TICKS) continue;
      const to = this.actors.get(entry.to[0])?.head ?? { x: from.x + size * 0.7, y: from.y };
      drawDeed(pen, entry, age, from, to, size);
    }
    const captions = new Captions(pen, camera, size, actors);
    if (size >= 14) for (const actor of actors) captions.expression(actor);
    const tags = actors.map((actor) => this.tagOf(actor));
    captions.names(actors.length > MOST_NAMED ? tags.filter((tag) => tag.essential) : tags);
    captions.bubbles(this.actors, entries, time);
  }

  private tagOf(actor: Actor): NameTag {
    const { viewer } = this;
    const { figure, hidden, point } = actor;
    const isPlayer = figure.name === viewer.player;
    const condition = viewer.vocabulary.condition(String(figure.shown.get("condition") ?? ""));
    const team = viewer.teamOf(figure);
    const nameTellsTeam = team && figure.name.toLowerCase().startsWith(team.name.toLowerCase());
    const words = [
      viewer.entryOf(figure) !== figure.name && viewer.entryOf(figure),
      shortened(figure.name, 20),
      team && !nameTellsTeam && spaced(shortened(team.name, 12)),
      isPlayer && "you",
      condition,
      hidden && `floor ${layerOf(point)}`,
    ];
    const text = words.filter(Boolean).join(" · ");
    const colour = team?.colour ?? colourOf(figure);
    return { actor, text, colour, condition, essential: isPlayer || figure === viewer.figure };
  }
}
