// Draws the characters and the words over them. The more there are, the less it shows of each.
import { clamp } from "../model/numbers";
import type { Figure } from "../model/scene";
import type { Entry } from "../model/story";
import { layerOf } from "../model/terrain";
import { shortened, spaced } from "../model/text";
import type { Viewer } from "../model/viewer";
import {
  actorOf,
  direct,
  drawActor,
  drawExpression,
  drawFooting,
  LEAST_WITH_WORDS,
  type Actor,
} from "./actors";
import { BUBBLE_TICKS, Bubbles, importanceOf } from "./bubbles";
import type { Camera, Spot } from "./camera";
import { colourOf } from "./figures";
import { drawDeed, GESTURE_TICKS, isDeed } from "./gestures";
import { Glide } from "./glide";
import { Names, type NameTag } from "./names";
import type { Box, Pen } from "./paint";
import { Room } from "./room";
import { stepsAside } from "./spacing";

/** With more in view, only the selected character and the player are named. */
export const MOST_NAMED = 40;
/** More than `begins` are a crowd, until they are down to `ends`. */
const CROWD = { begins: 8, ends: 6 };
/** Further from where it is, a body in a crowd would seem to be somewhere else. */
const MOST_CELLS_ASIDE = 2.5;
/** In a crowd, so many may have one expression before it counts as common. */
const MOST_ALIKE = 5;
/** Pixels of a body's height, from which its expression shows. */
const LEAST_WITH_EXPRESSION = 14;

/** A body's height in pixels. It is larger than life, so that a face shows from the back row. */
function bodySize(camera: Camera, bodies: number): number {
  if (bodies > MOST_NAMED) return clamp(camera.scale * 1.2, 9, 170);
  const crowding = clamp((bodies - 4) / 16, 0, 1);
  const least = clamp(Math.min(camera.width, camera.height) / 14, 32, 40) * (1 - 0.35 * crowding);
  return clamp(camera.scale * (2 - 0.9 * crowding), least, 170);
}

export class Cast {
  /** A body's height in pixels. */
  size = 40;
  private actors = new Map<string, Actor>();
  private entries: Entry[] = [];
  private crowded = false;
  private time = 0;
  private selected = "";
  private readonly glide = new Glide();
  private readonly names: Names;
  private readonly bubbles: Bubbles;

  constructor(
    private readonly viewer: Viewer,
    private readonly camera: Camera,
    private readonly pen: Pen,
  ) {
    this.names = new Names(pen, this.glide);
    this.bubbles = new Bubbles(pen, this.glide, viewer);
  }

  /** Whether the next picture will differ even if nothing else changes. */
  get isMoving(): boolean {
    return this.glide.isMoving;
  }

  /** The next picture is laid out afresh. */
  forget(): void {
    this.names.forget();
    this.bubbles.forget();
    this.glide.forget();
  }

  /** The nearest, if its body is within `slack` pixels of the spot. */
  figureAt({ x, y }: Spot, slack: number): Figure | undefined {
    const distance = ({ feet, head }: Actor): number =>
      Math.hypot(feet.x - x, (feet.y + head.y) / 2 - y);
    const [nearest] = [...this.actors.values()].sort((a, b) => distance(a) - distance(b));
    return nearest && distance(nearest) < Math.max(this.size * 0.6, slack)
      ? nearest.figure
      : undefined;
  }

  /**
   * Lays out a picture, and returns what fills it. What has moved goes `part` of the way to its
   * new place, and words keep clear of `covered`, and of the `marks` if they can.
   */
  arrange(figures: Figure[], time: number, part: number, covered: Box[], marks: Box[]): Room {
    const { viewer, camera, names, bubbles } = this;
    if (viewer.selected !== this.selected) bubbles.forget();
    [this.time, this.selected] = [time, viewer.selected];
    this.glide.begin(part);
    this.crowded = figures.length > (this.crowded ? CROWD.ends : CROWD.begins);
    const size = (this.size = bodySize(camera, figures.length));
    const pixels = clamp(Math.round(size / 14 + camera.height / 85), 12, 22);
    names.pixels = pixels - 1;

    const actors = figures
      .map((figure) => actorOf(figure, time, camera, size))
      .filter((actor) => this.isInView(actor));
    this.actors = new Map(actors.map((actor) => [actor.figure.name, actor]));
    const isNamed = ({ figure }: Actor): boolean =>
      actors.length <= MOST_NAMED || this.isEssential(figure);
    const tags = actors.filter(isNamed).map((actor) => this.tagOf(actor));
    if (actors.length <= MOST_NAMED) this.spread(tags);

    const room = new Room(camera.width, camera.height, [...covered]);
    room.bodies.push(...marks);
    for (const { actor } of tags.filter(({ actor }) => !actor.hidden)) {
      const y = actor.head.y - size * 0.28;
      room.bodies.push({
        x: actor.feet.x - size / 4,
        y,
        width: size / 2,
        height: actor.feet.y - y,
      });
    }
    this.entries = viewer.cache.recentEntries(viewer.scene.tick, BUBBLE_TICKS);
    names.place(tags, room, size);
    bubbles.place(this.entries, room, {
      actors: this.actors,
      time,
      size,
      pixels,
      crowded: this.crowded,
    });
    return room;
  }

  draw(): void {
    const { viewer, names, bubbles, entries, time, size } = this;
    const actors = [...this.actors.values()];
    direct(this.actors, entries, time);
    this.drawBodies(actors);
    for (const entry of entries.filter(isDeed)) {
      const [from, age] = [this.actors.get(entry.from)?.head, time - entry.tick + 1];
      if (!from || age > GESTURE_TICKS || (this.crowded && importanceOf(entry, viewer) === 0))
        continue;
      drawDeed(this.pen, entry, age, from, this.actors.get(entry.to[0])?.head, size);
    }
    if (size >= LEAST_WITH_EXPRESSION) this.drawExpressions(actors);
    bubbles.drawThreads(size);
    names.draw();
    bubbles.draw();
  }

  private isInView({ feet, head }: Actor): boolean {
    const { camera, size } = this;
    return (
      Math.abs(feet.x - camera.width / 2) < camera.width / 2 + size / 4 &&
      feet.y > 0 &&
      head.y - size / 4 < camera.height
    );
  }

  private isEssential(figure: Figure): boolean {
    return figure === this.viewer.figure || figure.name === this.viewer.player;
  }

  /** Whether its emotion gets all its flares, and a word. */
  private isInFull(figure: Figure): boolean {
    return !this.crowded || this.isEssential(figure);
  }

  /** A few only step to the side, and so stay close enough to touch. A crowd makes room for each name. */
  private spread(tags: NameTag[]): void {
    const { size, crowded, camera, viewer } = this;
    const actors = tags.map(({ actor }) => actor);
    const footprints = tags.map((tag) => {
      if (!crowded) return { width: size * 0.75, height: size * 1.1 };
      const { width, height } = this.names.sizeOf(tag);
      return { width: Math.max(width + 5, size * 0.7), height: size * 1.1 + height };
    });
    const limits = {
      most: crowded ? Math.min(2.2 * size, MOST_CELLS_ASIDE * camera.scale) : size,
      sideways: !crowded,
    };
    stepsAside(actors, footprints, limits, camera, viewer.terrain).forEach((goal, i) => {
      const { feet, head, figure } = actors[i];
      const step = this.glide.towards(`body ${figure.name}`, goal);
      for (const spot of [feet, head]) [spot.x, spot.y] = [spot.x + step.x, spot.y + step.y];
    });
  }

  private drawBodies(actors: Actor[]): void {
    const { viewer, camera, pen, size, time } = this;
    actors.sort((a, b) => layerOf(a.point) - layerOf(b.point) || a.feet.y - b.feet.y);
    for (const actor of actors.filter(({ hidden }) => !hidden))
      drawFooting(
        pen,
        camera,
        actor,
        size,
        actor.figure === viewer.figure,
        viewer.teamOf(actor.figure),
      );
    const carried = new Map(actors.map(({ figure }): [number, string[]] => [figure.id, []]));
    for (const { holder, kind } of viewer.scene.props.values()) carried.get(holder)?.push(kind);
    for (const actor of actors) {
      pen.globalAlpha = actor.hidden ? 0.35 : 1;
      drawActor(pen, camera, actor, {
        size,
        time,
        carried: carried.get(actor.figure.id)!,
        inFull: this.isInFull(actor.figure),
      });
    }
    pen.globalAlpha = 1;
  }

  /** In a crowd, a face that many make is no news, and shows only on their bodies. */
  private drawExpressions(actors: Actor[]): void {
    const counts = new Map<unknown, number>();
    const expressionOf = ({ figure }: Actor): unknown => figure.shown.get("expression");
    for (const shown of actors.map(expressionOf)) counts.set(shown, (counts.get(shown) ?? 0) + 1);
    for (const actor of actors) {
      const inFull = this.isInFull(actor.figure);
      if (inFull || counts.get(expressionOf(actor))! <= MOST_ALIKE)
        drawExpression(this.pen, this.camera, actor, this.size, !this.crowded);
    }
  }

  private tagOf(actor: Actor): NameTag {
    const { viewer } = this;
    const { figure, hidden, point, flare } = actor;
    const condition = viewer.vocabulary.condition(String(figure.shown.get("condition") ?? ""));
    const team = viewer.teamOf(figure);
    const nameTellsTeam = team && figure.name.toLowerCase().startsWith(team.name.toLowerCase());
    const words = [
      viewer.entryOf(figure) !== figure.name && viewer.entryOf(figure),
      shortened(figure.name, 20),
      team && !nameTellsTeam && spaced(shortened(team.name, 12)),
      figure.name === viewer.player && "you",
      condition,
      hidden && `floor ${layerOf(point)}`,
    ];
    const tellsEmotion = flare && this.size >= LEAST_WITH_WORDS && this.isInFull(figure);
    return {
      actor,
      condition,
      text: words.filter(Boolean).join(" · "),
      colour: team?.colour ?? colourOf(figure),
      emotion: tellsEmotion ? spaced(shortened(flare.emotion, 20)) : "",
      essential: this.isEssential(figure),
    };
  }
}
