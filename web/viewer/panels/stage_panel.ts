import { button, h, iconButton, redraw, setPressed, setText, type Child } from "../../common/dom";
import type { Value } from "../model/data";
import { lookOf } from "../model/looks";
import { shortened, spaced } from "../model/text";
import { ATTENTION, fieldColour } from "../stage/fields";
import type { Stage } from "../stage/stage";
import type { Framing, Viewer } from "../model/viewer";
import { Scoreboard } from "./scoreboard";
import { SessionNotice } from "./session_notice";

const ANNOUNCEMENT_TICKS = 24;
const NOTICE_MILLISECONDS = 6000;
/** Pixels below and above the buttons, together. */
const TOOLS_MARGIN = 24;

/** What lies over the map. */
const COVERING = ".scoreboard li, .legend, .outcome, .notices > *, .group";

const FRAMINGS: [Framing, string, hint: string][] = [
  ["cast", "Cast", "Keep everyone in view (C)"],
  ["map", "Map", "Show the whole map (M)"],
  ["follow", "Follow", "Follow the selected character (F)"],
  ["ghost", "Ghost", "Roam unseen: drag, or use the arrow keys (G)"],
];

function written(value: Value): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(typeof value === "number" ? Number(value.toFixed(2)) : value);
}

const whenShown = (figure: string): string => lookOf("figures", figure) ?? "always";

const figureList = (pairs: [string, Value][]): HTMLElement =>
  h(
    "dl",
    {},
    ...pairs.flatMap(([name, value]) => [h("dt", {}, spaced(name)), h("dd", {}, written(value))]),
  );

/** The stage, with its buttons and notices over it. */
export class StagePanel {
  readonly element: HTMLElement;
  private readonly framings: HTMLButtonElement[];
  private readonly sight: HTMLButtonElement;
  private readonly solid: HTMLButtonElement;
  private readonly tools: HTMLElement;
  private readonly floor = h("output");
  private readonly banner = h("div", { class: "banner", role: "status" });
  private readonly notice = h("div", { class: "notice", role: "alert" });
  private readonly legend = h("div", { class: "legend" });
  private readonly outcome = h("div", { class: "outcome" });
  private readonly scoreboard: Scoreboard;
  private readonly session: SessionNotice;
  private readonly error = h("details", { class: "error" });
  private noticeTimer = 0;

  constructor(
    private readonly viewer: Viewer,
    private readonly stage: Stage,
  ) {
    this.scoreboard = new Scoreboard(viewer);
    this.session = new SessionNotice(viewer);
    this.framings = FRAMINGS.map(([framing, name, title]) =>
      button(name, () => viewer.choose({ framing }), { title }),
    );
    this.sight = button("Own sight", () => viewer.choose({ ownSight: !viewer.ownSight }), {
      title: "Show only what the selected character sees (V)",
    });
    this.solid = button("3D", () => viewer.choose({ solid: !viewer.solid }), {
      title: "Drag to orbit; hold Shift to pan (T)",
    });
    const group = (name: string, ...children: Child[]): HTMLElement =>
      h("div", { class: `group ${name}` }, ...children);
    this.tools = h(
      "div",
      { class: "tools" },
      group("framings", ...this.framings),
      group("views", !viewer.ownView && this.sight, this.solid),
      viewer.terrain.layers > 1 &&
        group(
          "floors",
          iconButton("down", "A floor down", () => stage.climb(-1)),
          button(this.floor, () => viewer.choose({ floor: undefined }), {
            title: "Let the floor follow the cast",
          }),
          iconButton("up", "A floor up", () => stage.climb(1)),
        ),
      group(
        "zoom",
        iconButton("minus", "Zoom out", () => stage.zoom(1 / 1.3)),
        iconButton("plus", "Zoom in", () => stage.zoom(1.3)),
      ),
    );
    this.element = h(
      "main",
      { class: "stage" },
      stage.canvas,
      h(
        "div",
        { class: "overlay" },
        h("div", { class: "boards" }, this.scoreboard.element, this.legend, this.outcome),
        h("div", { class: "notices" }, this.error, this.banner, this.notice, this.session.element),
        this.tools,
      ),
    );
    viewer.notify = (text) => {
      setText(this.notice, text);
      clearTimeout(this.noticeTimer);
      this.noticeTimer = setTimeout(() => setText(this.notice, ""), NOTICE_MILLISECONDS);
    };
  }

  update(): void {
    const { viewer, stage } = this;
    const { scene, cache } = viewer;
    FRAMINGS.forEach(([framing], i) => setPressed(this.framings[i], viewer.framing === framing));
    setPressed(this.sight, viewer.ownSight);
    setPressed(this.solid, viewer.solid);
    setText(this.floor, `Floor ${stage.camera.floor}`);
    setText(this.banner, this.news());
    this.scoreboard.update();
    this.session.update();
    this.showError();

    const fields = [...scene.fields.keys()];
    const attender = viewer.figure?.notes.has("attention.cells") && viewer.figure.name;
    const tallies = [...scene.tallies].filter(
      ([name]) => whenShown(name) === "always" && !this.scoreboard.covers(name),
    );
    redraw(this.legend, [fields, attender, tallies], () => [
      (fields.length > 0 || !!attender) &&
        h(
          "div",
          {},
          ...fields.map((name) => this.fieldSwitch(name)),
          !!attender && this.attentionSwitch(attender),
        ),
      tallies.length > 0 && figureList(tallies),
    ]);
    const { ended, last } = cache.status;
    const outcome = cache.status.outcome.filter(([name]) => whenShown(name) !== "never");
    const over = ended && scene.tick === last && outcome.length > 0;
    redraw(this.outcome, over, () => (over ? [h("h2", {}, "The end"), figureList(outcome)] : []));
    stage.toolsHeight = this.tools.offsetHeight + TOOLS_MARGIN;
    stage.keepClearOf(this.element.querySelectorAll(COVERING));
  }

  /** A remark of several lines is a script's error. It is offered at any tick, and open at the last. */
  private showError(): void {
    const { cache, scene } = this.viewer;
    const [first, ...rest] = cache.status.remark.split("\n");
    const isAtEnd = scene.tick === cache.status.last;
    redraw(this.error, rest.length > 0 && isAtEnd ? "open" : rest.length, () => {
      this.error.open = isAtEnd;
      return rest.length > 0 ? [h("summary", {}, first), h("pre", {}, rest.join("\n"))] : [];
    });
  }

  private fieldSwitch(name: string): HTMLElement {
    const { hidden } = this.stage.fields;
    return this.legendLine(
      spaced(name),
      `background:${fieldColour(name)}`,
      !hidden.has(name),
      () => {
        if (!hidden.delete(name)) hidden.add(name);
      },
    );
  }

  private attentionSwitch(name: string): HTMLElement {
    const { stage } = this;
    const style = `border:2px solid ${ATTENTION};background:radial-gradient(${ATTENTION} 28%,#0000 34%)`;
    return this.legendLine(`${shortened(name, 20)} attends to`, style, stage.showsAttention, () => {
      stage.showsAttention = !stage.showsAttention;
    });
  }

  private legendLine(
    text: string,
    style: string,
    checked: boolean,
    toggle: () => void,
  ): HTMLElement {
    const onchange = (): void => {
      toggle();
      this.viewer.choose({});
    };
    const input = h("input", { type: "checkbox", checked, onchange });
    return h("label", {}, input, h("span", { class: "swatch", style }), text);
  }

  private news(): string {
    const { cache, scene, playback, introduction, vocabulary, player } = this.viewer;
    if (introduction.ownView && !scene.self && !player && playback.live && !cache.status.ended)
      return "This page shows only what your own character perceives. Join the story to see.";
    if (!this.viewer.cellsInView())
      return `What ${this.viewer.selected} knew of the map is not at hand, so it is shown as it was.`;
    if (introduction.ownView && !scene.self && !playback.live)
      return "This page has no view of this tick.";
    const announcement = cache
      .recentEntries(scene.tick, ANNOUNCEMENT_TICKS)
      .findLast(({ kind, from }) => kind === "cue" && !from);
    const opening = vocabulary.setting("story", "opening");
    return (
      announcement?.text ??
      (scene.tick <= ANNOUNCEMENT_TICKS && typeof opening === "string" ? opening : "")
    );
  }
}
