import { h, show } from "../../common/dom";
import { currentKey } from "../model/api";

/** The viewer, as a part of the page. */
export class ViewerFrame {
  readonly element = h("section", { class: "viewer-frame", "aria-label": "Viewer", hidden: true });
  private frame?: HTMLIFrameElement;
  private address = "";
  private jumps = 0;

  /** It plays from the start, or stands at the tick. */
  open(address: string, tick?: number): void {
    this.element.hidden = false;
    // The count makes the address change, even if the tick is the same.
    const moment = tick === undefined ? "" : `#tick=${tick}&jump=${++this.jumps}`;
    const inside = this.frame?.contentWindow?.location;
    if (moment && address === this.address && inside?.href.startsWith("http")) {
      return inside.replace(inside.pathname + moment);
    }
    // A new frame, so that the browser's history gets no step.
    this.frame = h("iframe", {
      title: "Viewer",
      src: address + moment,
      "data-token": currentKey(),
    });
    this.address = address;
    show(this.element, this.frame);
  }

  close(): void {
    this.element.hidden = true;
    this.address = "";
    show(this.element);
  }
}
