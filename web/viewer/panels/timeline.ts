import {
  button,
  h,
  icon,
  iconButton,
  redraw,
  setOptions,
  setPressed,
  setText,
} from "../../common/dom";
import { TICKS_PER_SECOND } from "../model/data";
import { MARKERS, markersOf, type Entry, type Marker } from "../model/story";
import { clock } from "../model/text";
import { box, drawShape, font } from "../stage/paint";
import type { Viewer } from "../model/viewer";
import type { Stage } from "../stage/stage";
import { shareLink } from "./link";
import { MARKER_LOOKS, markerIcon } from "./widgets";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
/** Half the width of the slider's thumb, which is where its travel begins. */
const INSET = 7;
const LANE = 10;
const LANES = 4;
const TRACK = LANE * LANES + 8;

/** Prints share the last. */
const laneOf = (marker: Marker): number => Math.min(MARKERS.indexOf(marker), LANES - 1);

export class Timeline {
  readonly element: HTMLElement;
  /** What `xOf` measures from. */
  readonly lanes: HTMLElement;
  private readonly toggle = button("", () => this.viewer.playback.toggle(), {
    class: "square play",
  });
  private readonly live = button("Live", () => this.viewer.playback.goLive(), {
    class: "live",
    title: "Go to the present (End)",
  });
  private readonly speed = h("select", {
    "aria-label": "Speed",
    onchange: () => this.viewer.playback.setSpeed(Number(this.speed.value)),
  });
  private readonly slider = h("input", {
    type: "range",
    "aria-label": "Tick",
    oninput: () => this.viewer.playback.seek(this.slider.valueAsNumber),
  });
  private readonly time = h("b");
  private readonly tick = h("small", { class: "tick" });
  private readonly canvas = h("canvas", { "aria-hidden": "true" });
  private readonly tip = h("div", { class: "tip" });
  private readonly key = h("ul", { class: "key", "aria-label": "Markers" });
  private drawn = "";

  constructor(
    private readonly viewer: Viewer,
    stage: Stage,
  ) {
    const { playback } = viewer;
    this.lanes = h("div", { class: "lanes" }, this.canvas, this.slider, this.tip);
    this.canvas.addEventListener("pointermove", (event) => this.point(event));
    this.canvas.addEventListener("pointerleave", () => setText(this.tip, ""));
    this.canvas.addEventListener("click", (event) =>
      playback.stopAt(this.markerAt(event)?.tick ?? this.tickAt(event.offsetX)),
    );
    this.element = h(
      "footer",
      { class: "timeline", "aria-label": "Timeline" },
      h(
        "div",
        { class: "transport" },
        iconButton("earlier", "Previous marker", () => this.jump(-1)),
        iconButton("back", "Step back", () => playback.step(-1)),
        this.toggle,
        iconButton("forward", "Step forward", () => playback.step(1)),
        iconButton("later", "Next marker", () => this.jump(1)),
        h("div", { class: "time" }, this.time, this.tick),
        this.speed,
      ),
      this.lanes,
      this.key,
      this.live,
      iconButton("link", "Link to this tick", () => shareLink(viewer, stage)),
    );
  }

  /** To the next marker that way. */
  jump(way: number): void {
    const { cache, playback } = this.viewer;
    const marked = cache.marked();
    const next =
      way > 0
        ? marked.find(({ tick }) => tick > playback.tick)
        : marked.findLast(({ tick }) => tick < playback.tick);
    if (next) playback.stopAt(next.tick);
  }

  changeSpeed(way: number): void {
    const { playback } = this.viewer;
    const now = playback.speed || Infinity;
    const next =
      way > 0 ? SPEEDS.find((speed) => speed > now) : SPEEDS.findLast((speed) => speed < now);
    if (next) playback.setSpeed(next);
  }

  update(): void {
    const { playback, cache, scene } = this.viewer;
    const [first, last] = this.span();
    redraw(this.toggle, playback.playing, () => [icon(playback.playing ? "pause" : "play")]);
    this.toggle.ariaLabel = this.toggle.title = playback.playing ? "Pause" : "Play";
    setText(this.time, clock(scene.tick));
    setText(this.tick, `tick ${scene.tick}`);
    Object.assign(this.slider, {
      min: first,
      max: last,
      value: playback.tick,
      ariaValueText: `${clock(playback.tick)}, tick ${playback.tick}`,
    });
    const speeds = [...new Set([...SPEEDS, playback.speed])].sort((a, b) => a - b);
    setOptions(
      this.speed,
      speeds.map((speed) => [String(speed), speed ? `${speed}×` : "max"]),
    );
    if (this.speed.value !== String(playback.speed)) this.speed.value = String(playback.speed);
    this.live.hidden = cache.status.ended;
    const { connected } = this.viewer;
    const { paused } = cache.status;
    setText(this.live, !connected ? "Offline" : paused && playback.live ? "Paused" : "Live");
    setPressed(this.live, playback.live && connected && !paused);

    const key = [cache.version, this.canvas.clientWidth].join();
    if (key !== this.drawn) this.draw();
    this.drawn = key;
  }

  /** A run without a time limit grows a minute at a time, so that the markers stand still. */
  private span(): [number, number] {
    const { cache } = this.viewer;
    const { last, limit, ended } = cache.status;
    const minute = 60 * TICKS_PER_SECOND;
    const planned =
      limit > 0 && limit < 60 * minute ? limit : Math.ceil((last + 1) / minute) * minute;
    return [cache.first, Math.max(ended ? last : planned, cache.first + 1)];
  }

  xOf(tick: number, width = this.canvas.clientWidth, [first, last] = this.span()): number {
    return INSET + ((tick - first) / (last - first)) * (width - 2 * INSET);
  }

  private tickAt(x: number): number {
    const [first, last] = this.span();
    return Math.round(
      first + ((x - INSET) / (this.canvas.clientWidth - 2 * INSET)) * (last - first),
    );
  }

  private markerAt({ offsetX, offsetY }: MouseEvent): Entry | undefined {
    const [from, at, to] = [-6, 0, 6].map((slack) => this.tickAt(offsetX + slack));
    const lane = Math.floor((offsetY - 2) / LANE);
    return this.viewer.cache
      .marked()
      .filter(
        (entry) =>
          entry.tick >= from && entry.tick <= to && markersOf(entry).map(laneOf).includes(lane),
      )
      .sort((a, b) => Math.abs(a.tick - at) - Math.abs(b.tick - at))[0];
  }

  private point(event: MouseEvent): void {
    const entry = this.markerAt(event);
    const lost = entry?.lostBy.length ? " (lost)" : "";
    setText(this.tip, entry ? `${clock(entry.tick)}  ${entry.sentence}${lost}` : "");
    this.tip.style.left = `${event.offsetX}px`;
  }

  private draw(): void {
    const { canvas, viewer } = this;
    const [width, span] = [canvas.clientWidth, this.span()];
    const xOf = (tick: number): number => this.xOf(tick, width, span);
    canvas.width = width * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d")!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: font(10, 500), textAlign: "center" });
    const steps = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36000].map(
      (seconds) => seconds * TICKS_PER_SECOND,
    );
    const step = steps.find((ticks) => xOf(ticks) - xOf(0) >= 55) ?? span[1];
    for (let tick = Math.ceil(span[0] / step) * step; xOf(tick) < width - 20; tick += step) {
      box(pen, "#ffffff14", xOf(tick), 2, 1, TRACK);
      pen.fillStyle = "#b5b0c4";
      pen.fillText(clock(tick), xOf(tick), TRACK + 18);
    }
    box(pen, "#ffffff22", INSET, TRACK - 2, width - 2 * INSET, 4);
    box(pen, "#a39cba", INSET, TRACK - 2, Math.max(xOf(viewer.cache.status.last) - INSET, 0), 4);
    for (const { first, last } of viewer.cache.gaps) {
      box(pen, "#e5484d", xOf(first), TRACK - 3, Math.max(xOf(last) - xOf(first), 2), 6);
    }

    const marked = viewer.cache.marked();
    const counts = MARKERS.map((marker) => {
      const [shape, colour] = MARKER_LOOKS[marker];
      const entries = marked.filter((entry) => markersOf(entry).includes(marker));
      for (const x of new Set(entries.map(({ tick }) => 2 * Math.round(xOf(tick) / 2)))) {
        drawShape(pen, shape, colour, x, 2 + (laneOf(marker) + 0.5) * LANE, 4.6);
      }
      return entries.length;
    });
    redraw(this.key, counts, () =>
      MARKERS.map(
        (marker, i) =>
          !(viewer.ownView && marker === "lost") &&
          (marker !== "print" || counts[i] > 0) &&
          h(
            "li",
            {},
            markerIcon(marker),
            `${counts[i]} ${counts[i] === 1 ? marker : MARKER_LOOKS[marker][2]}`,
          ),
      ),
    );
  }
}
