import "./branches.css";
import { button, h, redraw } from "../../common/dom";
import type { Introduction } from "../model/data";
import { clock } from "../model/text";
import { Viewer } from "../model/viewer";
import type { Timeline } from "../panels/timeline";
import { Comparison } from "./comparison";
import { askWhatIf } from "./dialog";
import { BranchConnection, type Branch } from "./requests";

/** The story is taken up this many ticks before the two sides part. */
const LEAD_IN = 8;

/** The seed at the playhead, and for a branch, where it last forked. */
export function seedLabel({ introduction: { seed, forks = [] }, scene }: Viewer): string {
  const label = `seed ${forks.find(({ tick }) => scene.tick <= tick)?.seedBefore ?? seed}`;
  return forks.length > 0 ? `${label} · branch from ${clock(forks.at(-1)!.tick)}` : label;
}

/** The page's part in branches: where its session forked, and the one that it is compared with. */
export class Branching {
  private readonly button = button(
    "What if…",
    () => void askWhatIf(this.viewer, (b) => this.open(b)),
    {
      class: "fork",
      title: "Fork the story here, with one change",
    },
  );
  private readonly flags = h("div", { class: "fork-flags" });
  private comparison?: Comparison;

  constructor(
    private readonly viewer: Viewer,
    private readonly stage: HTMLElement,
    private readonly timeline: Timeline,
  ) {
    timeline.lanes.append(this.flags);
    // A page in a frame is a part of another, which has its own buttons.
    if (!viewer.ownView && !window.frameElement) timeline.element.append(this.button);
  }

  /** Changes whenever `update` has something to draw. */
  get version(): string {
    return this.comparison?.version ?? "";
  }

  animate(seconds: number): void {
    this.comparison?.animate(seconds);
  }

  update(): void {
    this.comparison?.update(this.timeline);
    const flags = (this.viewer.introduction.forks ?? []).map(({ tick, changes }) => ({
      tick,
      label: [`A branch begins after tick ${tick}`, ...changes].join(", "),
    }));
    const parts = this.comparison?.branch.parts;
    if (parts) flags.push({ tick: parts, label: `The stories part at tick ${parts}` });
    const placed = flags.map((flag) => ({ ...flag, x: Math.round(this.timeline.xOf(flag.tick)) }));
    redraw(this.flags, placed, () =>
      placed.map(({ tick, label, x }) =>
        button("", () => this.viewer.playback.stopAt(tick), {
          title: label,
          "aria-label": label,
          style: `left:${x}px`,
        }),
      ),
    );
  }

  private async open(branch: Branch): Promise<void> {
    const connection = new BranchConnection(branch);
    const introduction = JSON.parse(await connection.get("session")) as Introduction;
    this.close();
    const place = new Comment();
    this.stage.before(place);
    const other = new Viewer(connection, introduction);
    this.comparison = new Comparison(this.viewer, this.stage, other, branch, () => this.close());
    place.replaceWith(this.comparison.element);
    this.timeline.lanes.prepend(this.comparison.lane);
    this.viewer.playback.stopAt(Math.max((branch.parts ?? 0) - LEAD_IN, branch.fork));
    this.viewer.choose({});
  }

  private close(): void {
    this.comparison?.element.replaceWith(this.stage);
    this.comparison?.lane.remove();
    this.comparison = undefined;
    this.viewer.choose({});
  }
}
