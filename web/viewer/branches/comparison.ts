import { savedToken, withToken } from "../../common/access";
import { button, h, redraw, type Child } from "../../common/dom";
import { markersOf } from "../model/story";
import { clock } from "../model/text";
import type { Viewer } from "../model/viewer";
import { ChatLog } from "../panels/chat_log";
import { StagePanel } from "../panels/stage_panel";
import type { Timeline } from "../panels/timeline";
import { MARKER_LOOKS, timeButton } from "../panels/widgets";
import { box, drawShape } from "../stage/paint";
import { handlePointer } from "../stage/pointer";
import { Stage } from "../stage/stage";
import type { Branch, BranchConnection } from "./requests";

/** The choices that the two sides share. */
const viewOf = ({ selected, ownSight, solid, floor }: Viewer): Partial<Viewer> => ({
  selected,
  ownSight,
  solid,
  floor,
});

function partingOf({ parts, differs, compared }: Branch, trunk: Viewer): Child[] {
  const when = (tick: number): Child => timeButton(trunk.playback, tick);
  if (parts !== null) return ["The stories part at ", when(parts)];
  // A live run goes on after it has been compared with its branch.
  const same = ["Compared up to ", when(compared), ", the same things happen"];
  return differs === null
    ? same
    : [...same, ", though they differ out of sight from ", when(differs)];
}

/** A session and its branch side by side, under the session's playhead. */
export class Comparison {
  readonly element: HTMLElement;
  /** The branch's markers, above the session's on the timeline. */
  readonly lane = h("canvas", { class: "branch-lane", role: "img" });
  private readonly stage: Stage;
  private readonly panels: { update(): void }[];
  private readonly ending = h("span");
  private sharedTime = 0;
  private sharedView = "";

  constructor(
    private readonly trunk: Viewer,
    trunkStage: HTMLElement,
    private readonly viewer: Viewer,
    readonly branch: Branch,
    close: () => void,
  ) {
    this.stage = new Stage(viewer);
    const stagePanel = new StagePanel(viewer, this.stage);
    const logs = [new ChatLog(trunk), new ChatLog(viewer)];
    this.panels = [stagePanel, ...logs];
    handlePointer(viewer, this.stage);
    viewer.choose({ framing: trunk.framing === "ghost" ? "cast" : trunk.framing });

    const href = withToken((viewer.connection as BranchConnection).address, savedToken());
    const guests =
      branch.guests.length > 0 && ` Guests leave at the fork: ${branch.guests.join(", ")}.`;
    const side = (label: string, head: Child[], ...rest: Child[]): HTMLElement =>
      h("section", { "aria-label": label }, h("header", {}, ...head), ...rest);
    this.element = h(
      "div",
      { class: "comparison" },
      side(
        "As it happened",
        [
          h(
            "div",
            {},
            h("h2", {}, "As it happened"),
            h("p", { class: "parting" }, ...partingOf(branch, trunk)),
          ),
        ],
        trunkStage,
        logs[0].element,
      ),
      side(
        "The branch",
        [
          h(
            "div",
            {},
            h("h2", {}, branch.text),
            h("p", {}, h("code", {}, `hamlet replay FILE ${branch.options}`), guests, this.ending),
          ),
          h("a", { href, target: "_blank" }, "Open alone"),
          button("×", close, { class: "square", "aria-label": "Close the branch" }),
        ],
        stagePanel.element,
        logs[1].element,
      ),
    );
  }

  /** Changes whenever the panels need drawing. */
  get version(): string {
    const { viewer } = this;
    return [viewer.scene.tick, viewer.version, viewer.cache.version].join();
  }

  /** For each frame of the screen. A jump or a choice on either side holds for both. */
  animate(seconds: number): void {
    const { trunk, viewer } = this;
    if (viewer.playback.time !== this.sharedTime) trunk.playback.stopAt(viewer.playback.tick);
    viewer.playback.stopAt(trunk.playback.time);
    this.sharedTime = viewer.playback.time;
    const [from, to] =
      JSON.stringify(viewOf(trunk)) === this.sharedView ? [viewer, trunk] : [trunk, viewer];
    const view = JSON.stringify(viewOf(from));
    if (view !== this.sharedView) to.choose(viewOf(from));
    this.sharedView = view;
    viewer.scene = viewer.cache.sceneAt(viewer.playback.tick);
    this.stage.update(seconds);
  }

  update(timeline: Timeline): void {
    for (const panel of this.panels) panel.update();
    const { last } = this.viewer.cache.status;
    const { last: trunkLast, ended } = this.trunk.cache.status;
    redraw(this.ending, [trunkLast > last, ended], () => [
      trunkLast > last && ` It ends at ${clock(last)}.`,
      ended && trunkLast < last && ` It goes on to ${clock(last)}: open it alone for the rest.`,
    ]);
    this.drawLane(timeline);
  }

  private drawLane(timeline: Timeline): void {
    const { lane, branch } = this;
    const { cache } = this.viewer;
    lane.width = lane.clientWidth * devicePixelRatio;
    lane.height = lane.clientHeight * devicePixelRatio;
    const pen = lane.getContext("2d")!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [from, to] = [branch.fork, cache.status.last].map((tick) => timeline.xOf(tick));
    box(pen, "#7fd6b033", from, 0, to - from, lane.clientHeight);
    const marked = cache.marked().filter(({ tick }) => tick > branch.fork);
    for (const entry of marked) {
      const [shape, colour] = MARKER_LOOKS[markersOf(entry)[0]];
      drawShape(pen, shape, colour, timeline.xOf(entry.tick), lane.clientHeight / 2, 4.6);
    }
    lane.ariaLabel = `The branch's ${marked.length} markers`;
  }
}
