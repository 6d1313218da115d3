import { CellTable } from "./cell_table";
import type * as data from "./data";
import { cellKey, cellOf } from "./terrain";

export interface Figure {
  id: number;
  name: string;
  present: boolean;
  at: data.Triple;
  yaw: number;
  /** Where it was before the tick `movedAt`. */
  before: { at: data.Triple; yaw: number };
  movedAt: number;
  shown: Map<string, data.Value>;
  score?: number;
  state: data.Transition;
  since: number;
  levels: Map<string, Map<string, number>>;
  notes: Map<string, data.Value>;
}

/** The server's limit on each agent's levels and notes. */
const MOST_ENTRIES = 1024;

/** What a page's own character shows, so that the cast give it time to type. */
export const AS_PERSON = { "@played_by": "person" };
export const isPerson = ({ shown }: Figure): boolean => shown.get("played_by") === "person";

export const isDoor = ({ kind }: data.Mark): boolean => kind === "door" || kind === "open_door";

function layOver(values: Map<string, data.Value>, changes: data.Pairs = []): void {
  for (const [name, value] of changes) {
    if (value === "") values.delete(name);
    else if (values.size < MOST_ENTRIES || values.has(name)) values.set(name, value);
  }
}

function setLevels(figure: Figure, levels: data.Level[] = []): void {
  for (const [group, name, value] of levels) {
    if (!figure.levels.has(group)) figure.levels.set(group, new Map());
    figure.levels.get(group)!.set(name, value);
  }
}

/** A percept that is a list holds cells, each followed by its level. */
const fieldOf = (numbers: number[]): Map<number, number> =>
  new Map(numbers.flatMap((level, i) => (i % 2 ? [[numbers[i - 1], level]] : [])));

function newFigure(id: number, name: string): Figure {
  return {
    id,
    name,
    present: true,
    at: [0, 0, 0],
    yaw: 0,
    before: { at: [0, 0, 0], yaw: 0 },
    movedAt: 0,
    shown: new Map(),
    state: { from: "", to: "", reason: "" },
    since: 0,
    levels: new Map(),
    notes: new Map(),
  };
}

/** One moment of a session. It follows from an opening and the frames after it. */
export class Scene {
  tick: number;
  readonly figures = new Map<number, Figure>();
  readonly props = new Map<number, data.Prop>();
  /** For each field, its cells that are not 0, by index. */
  readonly fields = new Map<string, Map<number, number>>();
  readonly marks = new Map<string, data.Mark>();
  /** The kinds of the cells that have changed, by index. */
  cells = new CellTable();
  /** The labels of the marks that are doors, by `cellKey`. */
  readonly doors = new CellTable();
  /** The world's own figures, such as scores. */
  readonly tallies = new Map<string, data.Value>();
  /** In a character's own view: that character. Only those whom it sees are then present. */
  self?: Figure;
  private readonly byName = new Map<string, Figure>();

  constructor(opening: data.Opening = { tick: 0, figures: [], props: [] }) {
    this.tick = opening.tick;
    for (const { id, name, present, at, yaw, state, since, ...rest } of opening.figures) {
      const figure = Object.assign(this.seat(id, name), { present, at, yaw, state, since });
      figure.score = rest.score ?? undefined;
      layOver(figure.shown, rest.shown);
      layOver(figure.notes, rest.notes);
      setLevels(figure, rest.levels);
    }
    for (const prop of opening.props) this.props.set(prop.id, prop);
    this.display(opening.display);
    this.cells.apply(opening.cells);
  }

  /** Someone present, by name in any letter case. */
  find(name: string): Figure | undefined {
    const figure = this.byName.get(name.toLowerCase());
    return figure?.present ? figure : undefined;
  }

  present(): Figure[] {
    return [...this.figures.values()]
      .filter((figure) => figure.present)
      .sort((a, b) => a.id - b.id);
  }

  carriedBy(figure: Figure): data.Prop[] {
    return [...this.props.values()].filter((prop) => prop.holder === figure.id);
  }

  apply(frame: data.Frame): void {
    this.tick = frame.tick;
    const placed = new Set<Figure | undefined>();
    for (const { agent, name } of frame.arrivals ?? []) placed.add(this.seat(agent, name));
    for (const event of frame.events ?? []) {
      if (event.kind === "respawn") placed.add(this.find(event.actor));
      if (event.kind === "join" && event.actor === frame.seen?.self.name) this.forgetMap();
      this.happen(event);
    }
    const poses = frame.poses ?? [];
    for (let i = 0; i < poses.length; i += 5) {
      const figure = this.figures.get(poses[i]);
      const at: data.Triple = [poses[i + 1], poses[i + 2], poses[i + 3]];
      if (figure) this.move(figure, at, poses[i + 4], !placed.has(figure));
    }
    if (frame.seen) this.see(frame.seen, placed);
    for (const [agent, points] of frame.scores ?? []) {
      const figure = this.figures.get(agent);
      if (figure) figure.score = points;
    }
    for (const report of frame.reports ?? []) this.read(report);
    for (const agent of frame.departures ?? []) {
      const figure = this.figures.get(agent);
      if (figure) figure.present = false;
    }
    this.display(frame.display);
    this.cells.apply(frame.cells);
  }

  /** For the next segment of a character's own view, whose frames each tell the rest anew. */
  asOpening(): data.Opening {
    const figures = [...this.figures.values()].map(({ shown, notes, levels, ...rest }) => ({
      ...rest,
      score: null,
      shown: [...shown],
      notes: [...notes],
      levels: [...levels].flatMap(([group, values]) =>
        [...values].map((level): data.Level => [group, ...level]),
      ),
    }));
    const display = { marks: [...this.marks.values()] };
    return { tick: this.tick, figures, props: [], display, cells: this.cells.asChanges() };
  }

  /** A new character knows only the map at the start. */
  private forgetMap(): void {
    this.cells = new CellTable();
    this.display({ marks: [...this.marks.values()].map((mark) => ({ ...mark, kind: "" })) });
  }

  private move(figure: Figure, at: data.Triple, yaw: number, glides: boolean): void {
    figure.before = { at: figure.at, yaw: figure.yaw };
    Object.assign(figure, { at, yaw, movedAt: glides ? this.tick : 0 });
  }

  private see(seen: data.Seen, placed: Set<Figure | undefined>): void {
    const inSightBefore = new Set(this.present());
    for (const figure of inSightBefore) figure.present = false;
    for (const { id, name, at, yaw, shown } of [seen.self, ...seen.others]) {
      const known = this.figures.get(id);
      const figure = known?.name === name ? known : this.seat(id, name);
      Object.assign(figure, { present: true, shown: new Map(shown) });
      this.byName.set(name.toLowerCase(), figure);
      this.move(figure, at, yaw, inSightBefore.has(figure) && !placed.has(figure));
    }
    this.self = this.figures.get(seen.self.id);
    for (const held of [this.props, this.fields, this.tallies]) held.clear();
    for (const item of seen.items) this.props.set(item.id, { ...item, holder: 0 });
    for (const item of seen.carried) this.props.set(item.id, { ...item, holder: seen.self.id });
    for (const [name, value] of seen.percepts) {
      // The map shows these.
      if (/^door\..+\.(from|to|state)$/.test(name)) continue;
      if (Array.isArray(value)) this.fields.set(name, fieldOf(value));
      else this.tallies.set(name, value);
    }
  }

  private seat(id: number, name: string): Figure {
    const figure = newFigure(id, name);
    this.figures.set(id, figure);
    if (!this.find(name)) this.byName.set(name.toLowerCase(), figure);
    return figure;
  }

  private happen({ kind, actor, target, attributes, item }: data.WorldEvent): void {
    const figure = this.find(actor);
    if (figure && (kind === "join" || kind === "show")) layOver(figure.shown, attributes);
    if (item && kind === "vanish") this.props.delete(item.id);
    if (!item || !["pick_up", "give", "drop", "appear"].includes(kind)) return;
    const holder = kind === "pick_up" ? figure : kind === "give" ? this.find(target) : undefined;
    this.props.set(item.id, { ...item, holder: holder?.id ?? 0 });
  }

  private read(report: data.Report): void {
    const figure = this.figures.get(report.agent);
    if (!figure) return;
    const latest = report.transitions?.at(-1);
    if (latest) Object.assign(figure, { state: latest, since: this.tick });
    setLevels(figure, report.levels);
    layOver(figure.notes, report.notes);
  }

  private display(changes: data.DisplayChanges = {}): void {
    for (const { name, cells, values } of changes.fields ?? []) {
      const field = this.fields.get(name) ?? new Map<number, number>();
      this.fields.set(name, field);
      cells.forEach((cell, i) => (values[i] ? field.set(cell, values[i]) : field.delete(cell)));
    }
    for (const mark of changes.marks ?? []) {
      const before = this.marks.get(mark.name);
      const [left, entered] = [before, mark].map((one) =>
        one && isDoor(one) ? cellKey(...cellOf(one.at)) : undefined,
      );
      if (left !== undefined && left !== entered) this.doors.set(left, undefined);
      if (entered !== undefined) this.doors.set(entered, mark.label);
      if (mark.kind) this.marks.set(mark.name, mark);
      else this.marks.delete(mark.name);
    }
    layOver(this.tallies, changes.figures);
  }
}
