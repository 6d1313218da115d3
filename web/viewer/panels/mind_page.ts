import { h, redraw, show, type Child } from "../../common/dom";
import { TICKS_PER_SECOND, type Appraisal } from "../model/data";
import { emotionsOf, habitsOf, moodName, TRAITS, weightsOf } from "../model/mind";
import type { DatedReport } from "../model/frame_cache";
import type { Figure } from "../model/scene";
import { inWords, signed, spaced } from "../model/text";
import { colourOf, distinctColours } from "../stage/figures";
import type { Viewer } from "../model/viewer";
import { bars, overTime, relationships, type Series } from "./charts";
import { goalTable, preferenceTable, stanceTable } from "./mind_tables";
import { isOfACall, modelCall } from "./model_call";
import { NoteTree } from "./note_tree";
import { emotionIcon, timeButton } from "./widgets";

const MOOD = ["pleasure", "arousal", "dominance"];
const STANCE = ["sympathy", "arousal_with", "dominance_with"];
const KNOWN_GROUPS = ["emotion", "mood", "feeling", "personality"];
const MOST_SITUATIONS = 6;
const MOST_GOALS = 64;
const HISTORY_TICKS = 600 * TICKS_PER_SECOND;
const MOST_LINES = 6;
const MOST_ROWS = 8;

const strongest = (levels: Map<string, number> | undefined, count: number): [string, number][] =>
  [...(levels ?? [])]
    .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))
    .slice(0, count)
    .sort(([a], [b]) => a.localeCompare(b));

/** All that an agent reports of its mind. A part shows only if the agent reports it. */
export class MindPage {
  readonly element = h("div", { class: "mind" });
  private readonly parts = new Map<
    string,
    { part: HTMLDetailsElement; aside: HTMLElement; body: HTMLElement }
  >();
  private readonly notes = new NoteTree();
  private readonly silence = h("p", { class: "empty" }, "This one reports nothing of its mind.");
  private shown: HTMLElement[] = [];

  constructor(private readonly viewer: Viewer) {}

  update(figure: Figure): void {
    const { cache, scene } = this.viewer;
    const reports = cache.reportsOf(figure.name, scene.tick - HISTORY_TICKS, scene.tick);
    this.shown = [];
    this.addAffect(figure, reports);
    const drawn = [
      ...KNOWN_GROUPS,
      ...this.addModelCall(figure, reports),
      ...this.addPreferences(figure),
      ...this.addGoals(figure),
      ...this.addStances(figure),
    ];
    this.addRelationships(figure);
    this.addAppraisals(figure, reports);
    this.addNotes(figure);
    const groups = [...figure.levels].filter(([group]) => !drawn.includes(group));
    for (const [group, levels] of groups.slice(0, MOST_ROWS)) {
      const values = [...levels].slice(0, 64);
      const most = Math.max(1, ...values.map(([, value]) => Math.abs(value)));
      const least = values.some(([, value]) => value < 0) ? -most : 0;
      this.add(`${spaced(group)} `, "", [figure.name, values, this.second()], () => [
        bars(values, least, most),
        this.history(figure, group, reports),
      ]);
    }
    const traits = [...(figure.levels.get("personality") ?? [])].sort(
      ([a], [b]) => TRAITS.indexOf(a) - TRAITS.indexOf(b),
    );
    if (traits.length) this.add("Personality", "", traits, () => [bars(traits, -1, 1)]);
    this.addStates(reports);
    show(this.element, ...(this.shown.length || figure.state.to ? this.shown : [this.silence]));
  }

  private second(): number[] {
    const { scene, cache } = this.viewer;
    return [Math.floor(scene.tick / TICKS_PER_SECOND), cache.segmentsRead];
  }

  private add(title: string, remark: string, madeOf: unknown, build: () => Child[]): void {
    if (!this.parts.has(title)) {
      const [aside, body] = [h("span", { class: "aside" }), h("div")];
      const part = h(
        "details",
        { open: true, "aria-label": title, ontoggle: () => this.viewer.choose({}) },
        h("summary", {}, title, aside),
        body,
      );
      this.parts.set(title, { part, aside, body });
    }
    const { part, aside, body } = this.parts.get(title)!;
    redraw(aside, remark, () => [remark]);
    if (part.open) redraw(body, madeOf, build);
    this.shown.push(part);
  }

  private addAffect(figure: Figure, reports: DatedReport[]): void {
    const emotions = emotionsOf(figure).slice(0, 5);
    if (emotions.length)
      this.add("Emotions", "the strongest", emotions, () => [bars(emotions, 0, 1, true)]);
    const mood = figure.levels.get("mood");
    if (mood) {
      const axes = [...mood].sort(([a], [b]) => MOOD.indexOf(a) - MOOD.indexOf(b));
      const name = MOOD.every((axis) => mood.has(axis))
        ? moodName(MOOD.map((axis) => mood.get(axis)!))
        : "";
      this.add("Mood", name, axes, () => [bars(axes, -1, 1)]);
    }
    const feelings = figure.levels.get("feeling");
    if (feelings)
      this.add("Feelings", "over time", [figure.name, [...feelings], this.second()], () => [
        this.history(figure, "feeling", reports),
      ]);
  }

  // These four return the groups of levels that they have drawn.

  private addModelCall({ notes, levels }: Figure, reports: DatedReport[]): string[] {
    if (!notes.has("model.asked")) return [];
    const landed = reports
      .filter(({ report }) => report.notes?.some(([name]) => name === "model.settled"))
      .map(({ tick }) => tick)
      .slice(-MOST_ROWS);
    const total = (name: string): number => levels.get("model")?.get(name) ?? 0;
    const remark = `calls: ${total("calls")}, fallbacks: ${total("fallbacks")}`;
    const madeOf = [notes.get("model.asked"), notes.get("model.settled"), landed];
    this.add("Language model", remark, madeOf, () =>
      modelCall(notes, landed, this.viewer.playback),
    );
    return ["model"];
  }

  private addPreferences(figure: Figure): string[] {
    const habits = habitsOf(figure)
      .slice(0, MOST_SITUATIONS)
      .sort((a, b) => a.situation.localeCompare(b.situation));
    if (habits.length === 0) return [];
    const now = figure.state.reason;
    const madeOf = [habits.map((each) => [each, [...each.preferences]]), now];
    this.add("Preferences", "0 to 9, by situation", madeOf, () => [preferenceTable(habits, now)]);
    const weights = weightsOf(figure);
    if (weights.length) this.add("Weights", "of an outcome", weights, () => [bars(weights, 0, 1)]);
    return ["preference"];
  }

  private addGoals({ levels }: Figure): string[] {
    const goals = [...(levels.get("relevance") ?? [])]
      .slice(0, MOST_GOALS)
      .map(([name, relevance]): [string, number, number] => [
        name,
        relevance,
        levels.get("goal")?.get(name) ?? 0,
      ]);
    if (goals.length === 0) return [];
    this.add("Goals", "", goals, () => [goalTable(goals)]);
    const open = strongest(levels.get("prospect"), MOST_ROWS)
      .filter(([, value]) => value !== 0)
      .map(([name, value]): [string, number] => [`${value > 0 ? "hope" : "fear"}: ${name}`, value]);
    this.add("Prospects", open.length ? "" : "none open", open, () => [bars(open, -1, 1)]);
    return ["goal", "relevance", "prospect"];
  }

  private addStances({ levels }: Figure): string[] {
    if (!STANCE.every((group) => levels.has(group))) return [];
    const stances = strongest(levels.get(STANCE[0]), MOST_ROWS).map(
      ([name]): [string, number[]] => [
        name,
        STANCE.map((group) => levels.get(group)?.get(name) ?? 0),
      ],
    );
    this.add("Towards others", "", stances, () => [stanceTable(stances)]);
    return STANCE;
  }

  private history(figure: Figure, group: string, reports: DatedReport[]): Child {
    const { scene } = this.viewer;
    const names = strongest(figure.levels.get(group), MOST_LINES).map(([name]) => name);
    // Those who have left keep their colours.
    const everyone = [...scene.figures.values()];
    const colours = distinctColours(
      names.map((name) => scene.find(name) ?? everyone.findLast((one) => one.name === name)),
    );
    const series = new Map(
      names.map((name, i): [string, Series] => [name, { name, colour: colours[i], points: [] }]),
    );
    for (const { tick, report } of reports) {
      for (const [its, name, value] of report.levels ?? []) {
        if (its === group) series.get(name)?.points.push([tick, value]);
      }
    }
    const lines = [...series.values()].filter(({ points }) => points.length > 0);
    return overTime(
      lines,
      Math.max((reports[0]?.tick ?? 0) - 1, 0),
      scene.tick,
      group === "feeling" ? 1 : 0.1,
    );
  }

  private addRelationships(figure: Figure): void {
    const { scene } = this.viewer;
    const feeling = (one: Figure, other: Figure): number =>
      one.levels.get("feeling")?.get(other.name) ?? 0;
    const tie = (other: Figure): number =>
      Math.abs(feeling(figure, other)) + Math.abs(feeling(other, figure));
    const others = scene
      .present()
      .filter((other) => other !== figure)
      .sort((a, b) => tie(b) - tie(a));
    const circle = [figure, ...others.slice(0, MOST_LINES - 1)].sort((a, b) => a.id - b.id);
    if (circle.length < 2 || !circle.some((one) => one.levels.has("feeling"))) return;
    const cast = circle.map((one) => ({
      name: one.name,
      colour: colourOf(one),
      feelings: circle.map((other): [string, number] => [other.name, feeling(one, other)]),
    }));
    this.add("Relationships", "", [cast, figure.name], () => [relationships(cast, figure.name)]);
  }

  private dated(tick: number, ...children: Child[]): HTMLElement {
    return h("li", {}, timeButton(this.viewer.playback, tick), h("p", {}, ...children));
  }

  private addAppraisals({ name: self }: Figure, reports: DatedReport[]): void {
    const all = reports.flatMap(({ tick, report }) =>
      (report.appraisals ?? []).map((one): [number, Appraisal] => [tick, one]),
    );
    const latest = all.slice(-MOST_ROWS).reverse();
    const row = ([tick, { event, cause, target, variables, emotions }]: [
      number,
      Appraisal,
    ]): HTMLElement =>
      this.dated(
        tick,
        h("b", {}, spaced(event)),
        cause !== "" &&
          (this.viewer.vocabulary.isOwnDeed(event) && cause !== self
            ? ` · done by ${self} to ${cause}`
            : ` · caused by ${cause}`),
        target !== "" && ` · befell ${target}`,
        h(
          "span",
          { class: "felt" },
          ...emotions.map(([name, value]) =>
            h("span", {}, emotionIcon(name), `${spaced(name)} ${Number(value).toFixed(2)}`),
          ),
        ),
        h(
          "small",
          {},
          variables
            .map(([name, value]) => `${name} ${typeof value === "number" ? signed(value) : value}`)
            .join(", "),
        ),
      );
    if (latest.length)
      this.add("Appraisals", "latest first", latest, () => [
        h("ol", { class: "dated" }, ...latest.map(row)),
      ]);
  }

  private addStates(reports: DatedReport[]): void {
    const all = reports.flatMap(({ tick, report }) =>
      (report.transitions ?? []).map((move) => ({ tick, ...move })),
    );
    const latest = all.slice(-MOST_ROWS).reverse();
    if (latest.length === 0) return;
    const rows = (): HTMLElement[] =>
      latest.map(({ tick, to, reason }) =>
        this.dated(tick, h("b", {}, spaced(to)), h("small", {}, inWords(reason))),
      );
    this.add("States", "latest first", latest, () => [h("ol", { class: "dated" }, ...rows())]);
  }

  private addNotes(figure: Figure): void {
    const hasCalls = figure.notes.has("model.asked");
    const notes = new Map([...figure.notes].filter(([name]) => !hasCalls || !isOfACall(name)));
    if (notes.size) this.add("Notes", "", [...notes], () => this.notes.draw(notes));
  }
}
