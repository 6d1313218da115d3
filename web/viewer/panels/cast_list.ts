import { button, h, redraw, setOptions, setPressed, show } from "../../common/dom";
import { faceOf, flareOf } from "../model/mind";
import type { Figure } from "../model/scene";
import { spaced } from "../model/text";
import { portrait } from "../stage/figures";
import type { Viewer } from "../model/viewer";

const MOST_CHIPS = 9;

/** Who is in the story. A crowd gets a menu in place of a chip each. */
export class CastList {
  readonly element = h("nav", { class: "cast", "aria-label": "Characters" });
  private chips = new Map<string, HTMLButtonElement>();
  private readonly menu = h("select", {
    "aria-label": "Character",
    onchange: () => this.viewer.choose({ selected: this.menu.value }),
  });

  constructor(private readonly viewer: Viewer) {}

  update(): void {
    const figures = this.viewer.scene.present();
    if (figures.length > MOST_CHIPS) {
      const names = figures.map((figure): [string, string] => [
        figure.name,
        [figure.name, this.viewer.teamOf(figure)?.name].filter(Boolean).join(" · "),
      ]);
      setOptions(this.menu, [["", `${figures.length} characters…`], ...names]);
      this.menu.value = this.viewer.figure?.name ?? "";
      return show(this.element, this.menu);
    }
    this.chips = new Map(figures.map((figure) => [figure.name, this.chip(figure)]));
    show(this.element, ...this.chips.values());
  }

  private chip(figure: Figure): HTMLButtonElement {
    const { name, state, score, shown } = figure;
    const chip =
      this.chips.get(name) ??
      button("", () => this.viewer.choose({ selected: name }), { title: name });
    const face = faceOf(flareOf(figure)?.emotion);
    const team = this.viewer.teamOf(figure);
    const standing =
      score === undefined ? spaced(state.to) : `${score} point${score === 1 ? "" : "s"}`;
    const caption = [team && spaced(team.name), standing].filter(Boolean).join(" · ");
    chip.style.boxShadow = team ? `inset 0 0 0 2px ${team.colour}` : "";
    redraw(chip, [face, caption, [...shown], figure.id], () => [
      portrait(figure, face, 30),
      h("span", {}, h("b", {}, name), caption !== "" && h("small", {}, caption)),
    ]);
    setPressed(chip, figure === this.viewer.figure);
    return chip;
  }
}
