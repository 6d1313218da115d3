import { button, h, show } from "../../common/dom";
import type { Entry } from "../model/story";
import type { Viewer } from "../model/viewer";
import { timeButton } from "./widgets";

interface Step {
  tick: number;
  who: string;
  kind: string;
  text: string;
  /** 0 on the main trail, and more for a lesser cause. */
  depth: number;
  /** False if it only held at the time. */
  stated: boolean;
}

interface Trail {
  steps: Step[];
  end: string;
}

/** The words that join a step to the one that it explains. A reason brings its own. */
function linkOf({ kind, depth, stated }: Step): string {
  if (!stated) return "at the time ";
  if (depth === 1) return kind === "reason" ? "partly " : "partly because ";
  return kind === "reason" || kind === "no_reason" ? "" : "because ";
}

/** The causes of one line of the log. It covers the log while it is open. */
export class WhyPanel {
  readonly element = h("section", { class: "why", "aria-label": "Causes", hidden: true });
  private readonly back = button("Back to the log", () => this.close());
  private asked?: { entry: Entry; opener: HTMLElement };

  constructor(private readonly viewer: Viewer) {
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.close();
    });
  }

  /** A character's own view shows no other mind, and a bot's print is no deed. */
  buttonFor(entry: Entry): HTMLElement | undefined {
    if (this.viewer.ownView || !entry.source) return undefined;
    // The style writes its word, so that a copy of the log has the story alone.
    const opener = button("", () => void this.open(entry, opener), {
      class: "ask-why",
      "aria-label": "Why?",
    });
    return opener;
  }

  private async open(entry: Entry, opener: HTMLElement): Promise<void> {
    const asked = (this.asked = { entry, opener });
    const fill = (content: HTMLElement): void => {
      if (this.asked !== asked) return;
      show(this.element, h("header", {}, h("h2", {}, "Why?"), this.back), content);
      this.back.focus();
    };
    this.element.hidden = false;
    fill(h("p", { class: "empty" }, "Following the causes…"));
    try {
      const { steps, end } = await this.fetch(entry);
      const last = h("li", { class: "end" }, h("b", {}, "The trail ends here. "), end);
      fill(h("ol", {}, ...steps.map((step, i) => this.row(step, i === 0)), last));
    } catch (error) {
      const cause = (error as Error).message;
      fill(
        h(
          "p",
          { class: "empty" },
          `No answer: ${cause} The command "hamlet why" reads the recording itself.`,
        ),
      );
    }
  }

  private close(): void {
    this.element.hidden = true;
    this.asked?.opener.focus({ preventScroll: true });
    this.asked = undefined;
  }

  private async fetch({ tick, source }: Entry): Promise<Trail> {
    const { connection, cache } = this.viewer;
    const [list, index] = source!;
    // A file has the trails of a whole segment together.
    const query = connection.offline ? cache.startOf(tick) : `${tick}&${list}=${index}`;
    const trails = JSON.parse(await connection.get(`why?tick=${query}`)) as Record<string, Trail>;
    return trails[`${list}/${tick}/${index}`];
  }

  private row(step: Step, isFirst: boolean): HTMLElement {
    const { viewer } = this;
    const { tick, who, text, depth, stated } = step;
    const row = h(
      "li",
      {
        class: `${depth > 0 ? "lesser" : ""} ${stated ? "" : "unstated"}`,
        style: `--depth:${depth}`,
      },
      timeButton(viewer.playback, tick),
      h("p", {}, !isFirst && h("small", {}, linkOf(step)), text),
    );
    row.addEventListener("click", () => {
      for (const other of this.element.querySelectorAll("[aria-current]")) other.ariaCurrent = null;
      row.ariaCurrent = "step";
      viewer.playback.stopAt(tick);
      if (who) viewer.choose({ selected: who });
    });
    return row;
  }
}
