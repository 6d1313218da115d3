import { button, h, redraw } from "../../common/dom";
import type { Viewer } from "../model/viewer";

/** Says what is the matter with the connection, the clock or the recording, while anything is. */
export class SessionNotice {
  readonly element = h("div", { class: "session-notice", role: "status" });

  constructor(private readonly viewer: Viewer) {}

  update(): void {
    const { viewer } = this;
    const text = this.ofConnection() || this.ofRecording() || this.ofClock();
    redraw(this.element, text, () => [
      text !== "" && text,
      viewer.replaced && button("Open it", () => viewer.reopen()),
    ]);
  }

  private ofConnection(): string {
    const { replaced, connected, player, cache, scene, playback } = this.viewer;
    if (replaced) return "Another run has this address now.";
    if (connected) return "";
    if (!cache.status.ended)
      return `The server cannot be reached. ${player && `It holds ${player}'s seat for a short while. `}Trying again…`;
    return scene.tick === playback.tick
      ? ""
      : `The server cannot be reached, and this page has not read tick ${playback.tick}.`;
  }

  /** It holds for the whole recording, so it is said at every tick. */
  private ofRecording(): string {
    const { cache, introduction } = this.viewer;
    if (cache.gaps.length > 0) {
      const spans = cache.gaps.slice(0, 3).map(({ first, last }) => `${first} to ${last}`);
      const more = cache.gaps.length > spans.length ? " and more" : "";
      return `Ticks ${spans.join(", ")}${more} cannot be read: ${cache.gaps[0].cause}`;
    }
    const remark = this.remark();
    return introduction.recorded && remark
      ? `${remark}. The recording ends at tick ${cache.status.last}.`
      : "";
  }

  private ofClock(): string {
    const { cache, scene, playback, introduction } = this.viewer;
    const { ended, paused, last } = cache.status;
    if (introduction.recorded) return "";
    // A controller at the present has the Play button to tell it, and wants the map clear.
    if (paused && !ended) return playback.control && playback.live ? "" : "The session is paused.";
    if (scene.tick !== last) return "";
    const remark = this.remark();
    if (!ended) return remark;
    return `The run has ended. ${remark && `${remark}. `}You can still go back through it.`;
  }

  /** One of several lines is a script's error, which the stage shows in full. */
  private remark(): string {
    const { remark } = this.viewer.cache.status;
    return remark.includes("\n") ? "" : remark;
  }
}
