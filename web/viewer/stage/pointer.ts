import { line } from "../model/line";
import { CELL } from "../model/data";
import { layerOf, pointOf, WALL, type Point } from "../model/terrain";
import type { Viewer } from "../model/viewer";
import type { Spot } from "./camera";
import type { Stage } from "./stage";

/** Pixels that a press may stray and still be a click, and by which it may miss a body. */
const slackOf = ({ pointerType }: PointerEvent): { stray: number; miss: number } =>
  pointerType === "touch" ? { stray: 12, miss: 24 } : { stray: 5, miss: 10 };

function sendPlayer(viewer: Viewer, stage: Stage, command: string, key: string, goal: Point): void {
  const units = [goal.x, goal.y, goal.z + 0.5].map((cells) => Math.round(cells * CELL));
  stage.goal = goal;
  viewer.play(line(command, { [key]: units }));
}

/** Takes a few steps in a direction of the screen. */
export function walk(viewer: Viewer, stage: Stage, right: number, down: number): void {
  const player = viewer.scene.find(viewer.player);
  if (!player) return;
  const from = pointOf(player.at);
  const [east, south] = stage.camera.onGround(right, down);
  const cells = 2.5 / Math.hypot(east, south);
  const goal = { x: from.x + east * cells, y: from.y + south * cells, z: layerOf(from) };
  sendPlayer(viewer, stage, "MOVE", "Location", goal);
}

function click(viewer: Viewer, stage: Stage, spot: Spot, miss: number): void {
  const figure = stage.figureAt(spot, miss);
  if (figure) return viewer.choose({ selected: figure.name });
  const goal = stage.camera.unproject(spot);
  const open = viewer.terrain.kind(Math.floor(goal.x), Math.floor(goal.y), goal.z) !== WALL;
  if (!viewer.player) return;
  if (open) sendPlayer(viewer, stage, "GOTO", "Location", goal);
  else viewer.notify("You cannot walk there.");
}

/** One of two fingers has moved. The map stays under both, unless the camera follows someone. */
function pinch(viewer: Viewer, stage: Stage, before: Spot, now: Spot, other: Spot): void {
  const gap = (spot: Spot): number => Math.hypot(spot.x - other.x, spot.y - other.y) + 1;
  if (viewer.framing !== "follow") stage.pan((before.x - now.x) / 2, (before.y - now.y) / 2);
  stage.zoom(gap(now) / gap(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
}

/** A drag pans, or orbits the 3D view; the wheel and a pinch zoom; a click selects or walks. */
export function handlePointer(viewer: Viewer, stage: Stage): void {
  const { canvas, camera } = stage;
  const pressed = new Map<number, Spot>();
  let isDrag = false;
  const spotOf = (event: MouseEvent): Spot => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, spotOf(event));
    isDrag = pressed.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now, slack] = [pressed.get(event.pointerId), spotOf(event), slackOf(event)];
    canvas.style.cursor = stage.figureAt(now, slack.miss)
      ? "pointer"
      : viewer.player
        ? "crosshair"
        : "grab";
    if (!before) return;
    const [right, down] = [now.x - before.x, now.y - before.y];
    isDrag ||= Math.hypot(right, down) > slack.stray;
    if (!isDrag) return;
    pressed.set(event.pointerId, now);
    const other = [...pressed.values()].find((spot) => spot !== now);
    if (other) pinch(viewer, stage, before, now, other);
    else if (viewer.solid && event.buttons === 1 && !event.shiftKey)
      camera.turn(-right / 160, down / 220);
    else stage.pan(-right, -down);
  });
  canvas.addEventListener("pointerup", (event) => {
    const clicked = pressed.delete(event.pointerId) && !isDrag && event.button === 0;
    if (clicked) click(viewer, stage, spotOf(event), slackOf(event).miss);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    stage.zoom(Math.exp(-pixels / 500), spotOf(event));
  });
}
