import { button, h, redraw, setPressed, setText, show } from "../../common/dom";
import { faceOf, flareOf } from "../model/mind";
import type { Figure } from "../model/scene";
import { clock, inWords, spaced } from "../model/text";
import { portrait } from "../stage/figures";
import type { Viewer } from "../model/viewer";
import { EditPage } from "./edit_page";
import { MindPage } from "./mind_page";
import { ProtocolPage } from "./protocol_page";

interface Page {
  element: HTMLElement;
  update(figure: Figure): void;
}

/** The selected agent: its state and why, and a choice of pages. */
export class Inspector {
  readonly element = h("aside", { class: "inspector", "aria-label": "Mind inspector" });
  private readonly heading = h("header");
  private readonly tabs = new Map<Page, HTMLButtonElement>();
  private readonly bar = h("div", { class: "tabs" });
  private readonly sheet = h("div", { class: "sheet", tabindex: 0 });
  private readonly nobody = h("p", { class: "empty" });
  private page: Page;

  constructor(private readonly viewer: Viewer) {
    const pages: [string, Page][] = [
      ["Mind", (this.page = new MindPage(viewer))],
      ["Protocol", new ProtocolPage(viewer)],
    ];
    if (!viewer.introduction.recorded && !viewer.ownView)
      pages.push(["Edit", new EditPage(viewer)]);
    for (const [name, page] of pages) {
      const turnTo = (): void => {
        this.page = page;
        this.update();
      };
      this.tabs.set(page, button(name, turnTo));
    }
    show(this.bar, ...this.tabs.values());
  }

  update(): void {
    const { figure, scene, ownView } = this.viewer;
    if (!figure) {
      setText(this.nobody, this.absence());
      return show(this.element, this.nobody);
    }
    const { name, state, since, shown } = figure;
    const face = faceOf(flareOf(figure)?.emotion);
    const carried = scene.carriedBy(figure).map(({ kind }) => spaced(kind));
    redraw(this.heading, [name, state, since, face, carried, [...shown]], () => [
      portrait(figure, face, 56),
      h(
        "div",
        {},
        h("h2", {}, name, carried.length > 0 && h("small", {}, `carries ${carried.join(", ")}`)),
        state.to !== "" &&
          h("p", { class: "state" }, h("b", {}, spaced(state.to)), ` since ${clock(since)}`),
        h(
          "p",
          { class: "reason" },
          state.to
            ? inWords(state.reason)
            : [...shown]
                .filter(([key]) => key !== "colour")
                .map((pair) => spaced(pair.join(" ")))
                .join(" · "),
        ),
      ),
    ]);
    if (ownView && figure !== scene.self) {
      setText(this.nobody, `You see ${name} from outside. Minds show only to watchers.`);
      return show(this.element, this.heading, this.nobody);
    }
    for (const [page, tab] of this.tabs) setPressed(tab, page === this.page);
    show(this.element, this.heading, this.bar, this.sheet);
    show(this.sheet, this.page.element);
    this.page.update(figure);
  }

  private absence(): string {
    const { selected, scene, ownView } = this.viewer;
    if (ownView) return scene.self ? `You do not see ${selected}.` : "You are not in the story.";
    return selected ? `${selected} is not in the story at this tick.` : "Nobody is here yet.";
  }
}
