import "../common/base.css";
import "./style/frame.css";
import "./style/panels.css";
import "./style/session.css";
import "./style/why.css";
import "./style/phone.css";
import { adoptToken, askForToken, gainEntry } from "../common/access";
import { button, h, iconButton, setText, show } from "../common/dom";
import { Branching, seedLabel } from "./branches/branching";
import { bindings, handleKeys, showHelp } from "./keys";
import { Connection } from "./model/connection";
import type { Introduction, Rights } from "./model/data";
import { shortened } from "./model/text";
import { loadPictures } from "./model/pictures";
import { CastList } from "./panels/cast_list";
import { ChatLog } from "./panels/chat_log";
import { Inspector } from "./panels/inspector";
import { followLinks } from "./panels/link";
import { PlayPanel } from "./panels/play_panel";
import { SidePanels } from "./panels/side_panels";
import { StagePanel } from "./panels/stage_panel";
import { Timeline } from "./panels/timeline";
import { handlePointer } from "./stage/pointer";
import { Stage } from "./stage/stage";
import { Viewer } from "./model/viewer";

/** The stage is drawn for every frame of the screen, and the panels at most this often. */
const PANEL_MILLISECONDS = 120;

function introduce(connection: Connection): Promise<Introduction> {
  const ask = async (token?: string): Promise<Introduction> =>
    JSON.parse(await connection.get("session", token)) as Introduction;
  if (connection.offline) return ask();
  adoptToken();
  return gainEntry(ask);
}

function toggleFullScreen(): void {
  void (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen());
}

function unlockButton(viewer: Viewer): HTMLButtonElement {
  const ask = (why: string, right: keyof Rights): Promise<Rights | undefined> =>
    askForToken(why, (token) => viewer.claimRights(token, right));
  const seeEverything = async (): Promise<void> => {
    const why = "That takes the control token, or the watch token, with which you cannot play.";
    const rights = await ask(why, "watch");
    if (!rights) return;
    if (viewer.player && !rights.control) await viewer.send("DISCONNECT");
    location.reload();
  };
  if (viewer.ownView) return button("See everything", () => void seeEverything());
  const why = "The control token lets you pause the world and change minds.";
  return button("Unlock controls", () => void ask(why, "control"));
}

/** Builds the page, and returns what brings its panels up to date. */
function build(viewer: Viewer, stage: Stage): [updatePanels: () => void, Branching] {
  const { world, recorded } = viewer.introduction;
  const [cast, stagePanel, timeline] = [
    new CastList(viewer),
    new StagePanel(viewer, stage),
    new Timeline(viewer, stage),
  ];
  const [chat, play, inspector] = [
    new ChatLog(viewer),
    new PlayPanel(viewer),
    new Inspector(viewer),
  ];
  const story = h("aside", { class: "story", "aria-label": "Story" }, chat.element, play.element);
  const sides = new SidePanels(story, inspector.element);
  const keys = bindings(viewer, stage, timeline, play, () => sides.toggleAll());
  const unlock = unlockButton(viewer);
  const entries = new Set(viewer.introduction.players?.map(([, entry]) => entry));
  const match = shortened([...entries].map((entry) => shortened(entry, 20)).join(" v "), 60);
  const about = h("small");
  const branching = new Branching(viewer, stagePanel.element, timeline);
  const bar = h(
    "header",
    { class: "bar", onclick: () => viewer.choose({}) },
    window.frameElement
      ? iconButton("enlarge", "Full screen", toggleFullScreen)
      : h("h1", {}, "Hamlet", about),
    cast.element,
    h(
      "div",
      { class: "row" },
      unlock,
      ...sides.switches,
      iconButton("help", "Keys and legend", () => showHelp(keys)),
    ),
  );
  document.title = `${match || world} · Hamlet`;
  show(
    document.body.appendChild(h("div", { class: "viewer" })),
    bar,
    story,
    stagePanel.element,
    inspector.element,
    timeline.element,
  );
  handleKeys(keys);
  handlePointer(viewer, stage);
  const updatePanels = (): void => {
    const session = viewer.ownView ? "your own view" : seedLabel(viewer);
    setText(about, [world, match || session, recorded && "replay"].filter(Boolean).join(" · "));
    unlock.hidden = !viewer.open || viewer.playback.control !== null || !!window.frameElement;
    const hidden = (element: HTMLElement): boolean => element.closest("[hidden]") !== null;
    for (const panel of [cast, stagePanel, timeline, chat, play, inspector])
      if (!hidden(panel.element)) panel.update();
    branching.update();
  };
  return [updatePanels, branching];
}

function run(viewer: Viewer): void {
  const { playback, cache } = viewer;
  const stage = new Stage(viewer);
  const [updatePanels, branching] = build(viewer, stage);
  followLinks(viewer, stage);
  let before = performance.now();
  let panels = { at: 0, of: "" };
  const animate = (now: number): void => {
    requestAnimationFrame(animate);
    const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.5);
    before = now;
    playback.advance(seconds, viewer.scene.tick === playback.tick);
    viewer.scene = cache.sceneAt(playback.tick);
    viewer.selected ||=
      viewer.introduction.players?.[0]?.[0] ?? viewer.scene.present()[0]?.name ?? "";
    stage.update(seconds);
    branching.animate(seconds);
    const state = [
      viewer.scene.tick,
      playback.tick,
      playback.playing,
      playback.speed,
      playback.live,
      branching.version,
    ];
    const of = [...state, viewer.version, cache.version, stage.camera.floor, innerWidth].join();
    if (of === panels.of || now - panels.at < PANEL_MILLISECONDS) return;
    panels = { at: now, of };
    updatePanels();
  };
  requestAnimationFrame(animate);
}

async function main(): Promise<void> {
  const connection = new Connection();
  const viewer = new Viewer(connection, await introduce(connection));
  const broken = await loadPictures(viewer.introduction.images ?? []);
  await viewer.start();
  run(viewer);
  if (broken.length > 0) viewer.notify(`This browser cannot show ${broken.join(", ")}.`);
}

main().catch((error: Error) => {
  document.body.append(h("p", { class: "empty" }, `The viewer cannot start: ${error.message}`));
});
