import { h, openDialog } from "../common/dom";
import { TICKS_PER_SECOND } from "./model/data";
import { FLARES } from "./model/mind";
import type { PlayPanel } from "./panels/play_panel";
import type { Timeline } from "./panels/timeline";
import { emotionIcon } from "./panels/widgets";
import { walk } from "./stage/pointer";
import type { Stage } from "./stage/stage";
import type { Viewer } from "./model/viewer";

/** The action is told which of the keys it was. */
export type Binding = [
  keys: string[],
  shown: string,
  meaning: string,
  action: (which: number) => void,
];

const PAN_PIXELS = 60;
const SKIP_TICKS = 10 * TICKS_PER_SECOND;

export function bindings(
  viewer: Viewer,
  stage: Stage,
  timeline: Timeline,
  play: PlayPanel,
  togglePanels: () => void,
): Binding[] {
  const { playback } = viewer;
  const way = (which: number): number => (which === 0 ? -1 : 1);
  const roam = (which: number): void => {
    const [right, down] = [[-1, 1, 0, 0][which], [0, 0, -1, 1][which]];
    if (viewer.player) walk(viewer, stage, right, down);
    else stage.pan(right * PAN_PIXELS, down * PAN_PIXELS);
  };
  const select = (which: number): void =>
    viewer.choose({ selected: viewer.scene.present()[which]?.name ?? viewer.selected });
  const framings = ["cast", "map", "follow", "ghost"] as const;
  const ownSight: Binding = [
    ["v"],
    "V",
    "See only what the character sees",
    () => viewer.choose({ ownSight: !viewer.ownSight }),
  ];
  return [
    [[" ", "k"], "Space", "Play or pause", () => playback.toggle()],
    [[",", "."], ", .", "Step a tick", (which) => playback.step(way(which))],
    [
      ["j", "l"],
      "J L",
      "Skip ten seconds",
      (which) => playback.seek(playback.tick + way(which) * SKIP_TICKS),
    ],
    [["[", "]"], "[ ]", "Previous or next marker", (which) => timeline.jump(way(which))],
    [["<", ">"], "< >", "Slower or faster", (which) => timeline.changeSpeed(way(which))],
    [
      ["Home", "End"],
      "Home End",
      "The start, or the present",
      (which) => (which ? playback.goLive() : playback.seek(1)),
    ],
    [[..."123456789"], "1 to 9", "Select a character", select],
    [
      [..."cmfg"],
      "C M F G",
      "Camera: cast, map, follow, ghost",
      (which) => viewer.choose({ framing: framings[which] }),
    ],
    [
      ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
      "Arrows",
      "Roam, or walk your character",
      roam,
    ],
    [["-", "+", "="], "− +", "Zoom", (which) => stage.zoom(1.3 ** way(which))],
    ...(viewer.ownView ? [] : [ownSight]),
    [["t"], "T", "2D or 3D", () => viewer.choose({ solid: !viewer.solid })],
    [["a", "d"], "A D", "Orbit, in 3D", (which) => stage.camera.turn(way(which) * 0.15, 0)],
    [["s", "w"], "S W", "Tilt, in 3D", (which) => stage.camera.turn(0, way(which) * 0.1)],
    [["PageDown", "PageUp"], "PgDn PgUp", "A floor down or up", (which) => stage.climb(way(which))],
    [["p"], "P", "Hide or show the panels", togglePanels],
    [["/"], "/", "Join the story, or speak", () => play.focus()],
  ];
}

const GESTURES = [
  ["Tap", "Select a character, or walk there"],
  ["Drag", "Roam, or orbit in 3D"],
  ["Two fingers", "Zoom and roam"],
];

export function showHelp(all: Binding[]): void {
  const byTouch = matchMedia("(pointer: coarse)").matches;
  const rows = byTouch ? GESTURES : all.map(([, shown, meaning]) => [shown, meaning]);
  const flares = [...FLARES.keys(), "any other"].map((emotion) =>
    h("li", {}, emotionIcon(emotion), emotion),
  );
  openDialog(
    byTouch ? "Gestures" : "Keys",
    h(
      "dl",
      { class: "keys" },
      ...rows.flatMap(([shown, meaning]) => [
        h("dt", {}, h("kbd", {}, shown)),
        h("dd", {}, meaning),
      ]),
    ),
    h("h3", {}, "Flares show the strongest emotion"),
    h("ul", { class: "flares" }, ...flares),
  );
}

/** Whether the element with the focus has a use of its own for that key. */
function isClaimed({ target, key }: KeyboardEvent): boolean {
  const within = (selector: string): boolean => (target as Element).closest(selector) !== null;
  if (within("dialog, select, input:not([type=range], [type=checkbox])")) return true;
  if (key === " ") return within("button:focus-visible, summary, [type=checkbox]");
  return key.length > 1 && within("input, .log, .sheet");
}

export function handleKeys(all: Binding[]): void {
  // A button that was clicked lets go of the focus, so that Space still plays and pauses.
  addEventListener(
    "click",
    (event) => event.detail > 0 && (event.target as Element).closest("button")?.blur(),
  );
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") (document.activeElement as HTMLElement).blur();
    if (
      event.ctrlKey ||
      event.metaKey ||
      (event.altKey && event.key.length > 1) ||
      isClaimed(event)
    )
      return;
    if (event.key === "?") return showHelp(all);
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding = all.find(([keys]) => keys.includes(key));
    if (!binding) return;
    event.preventDefault();
    binding[3](binding[0].indexOf(key));
  });
}
