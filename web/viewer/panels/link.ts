// What the page's address may say: #tick=120&agent=Anne&view=3d.
import { clamp } from "../model/numbers";
import type { Viewer } from "../model/viewer";
import type { Stage } from "../stage/stage";

const written = (...numbers: number[]): string => numbers.map((n) => +n.toFixed(2)).join();

function linkTo(viewer: Viewer, { camera }: Stage): string {
  const { scene, selected, solid, framing, floor, ownSight } = viewer;
  const parts = new URLSearchParams({ tick: String(scene.tick), view: solid ? "3d" : "2d" });
  if (selected) parts.set("agent", selected);
  if (framing !== "cast") parts.set("camera", framing);
  if (framing === "ghost")
    parts.set("at", written(camera.centre.x, camera.centre.y, camera.centre.z));
  // In cells, so that a screen of another size shows the same.
  if (framing === "ghost" || framing === "follow")
    parts.set("across", written(Math.min(camera.width, camera.height) / camera.scale));
  if (solid) parts.set("orbit", written(camera.azimuth, camera.elevation));
  if (floor !== undefined) parts.set("floor", String(floor));
  if (ownSight) parts.set("sight", "own");
  return `${location.href.split(/[?#]/)[0]}#${String(parts).replaceAll("%2C", ",")}`;
}

export function shareLink(viewer: Viewer, stage: Stage): void {
  const link = linkTo(viewer, stage);
  history.replaceState(null, "", link);
  const say = (text: string) => (): void => viewer.notify(text);
  // There is no clipboard on a plain connection to another machine.
  (navigator.clipboard?.writeText(link) ?? Promise.reject(new Error())).then(
    say("Copied a link to this tick."),
    say("The address bar now has a link to this tick."),
  );
}

function follow(viewer: Viewer, stage: Stage, parts: URLSearchParams): void {
  /** Undefined unless the part is so many numbers. */
  const numbers = (key: string, count: number): number[] | undefined => {
    const values = parts.get(key)?.split(",").map(Number.parseFloat);
    return values?.length === count && values.every(Number.isFinite) ? values : undefined;
  };
  const [tick, floor, across] = ["tick", "floor", "across"].map((key) => numbers(key, 1)?.[0]);
  const [at, orbit] = [numbers("at", 3), numbers("orbit", 2)];
  const top = viewer.terrain.layers - 1;
  if (tick !== undefined) viewer.playback.stopAt(Math.trunc(tick));
  viewer.choose({
    selected: parts.get("agent") ?? viewer.selected,
    solid: parts.has("view") ? parts.get("view") === "3d" : viewer.solid,
    framing:
      (["map", "follow", "ghost"] as const).find((name) => name === parts.get("camera")) ??
      (viewer.player ? "follow" : "cast"),
    floor: floor === undefined ? undefined : clamp(Math.trunc(floor), 0, top),
    ownSight: parts.get("sight") === "own",
  });
  const { camera } = stage;
  camera.solid = viewer.solid;
  if (orbit && viewer.solid) camera.turn(orbit[0] - camera.azimuth, orbit[1] - camera.elevation);
  if (across !== undefined && across > 0)
    stage.lookAt(at && { x: at[0], y: at[1], z: clamp(at[2], 0, top + 1) }, across);
}

/** Follows the page's address, now and whenever it changes. The stage must be in the page. */
export function followLinks(viewer: Viewer, stage: Stage): void {
  const asked = (): URLSearchParams =>
    new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // Whoever reloads a live run wants its present, and not the tick of an old link.
  if (viewer.open && arrival?.type === "reload" && asked().has("tick"))
    history.replaceState(null, "", location.pathname);
  follow(viewer, stage, asked());
  addEventListener("hashchange", () => follow(viewer, stage, asked()));
}
