// Which of the two panels beside the stage are open. The styles put them below it on a phone.
import { iconButton, setPressed } from "../../common/dom";

/** The page's width, in pixels, from which both panels leave room for the map, and from which one does. */
const ROOM_FOR_BOTH = 1100;
const ROOM_FOR_ONE = 760;
/** The same query as in phone.css. */
const PHONE = "(max-width: 600px), (max-height: 450px)";

export class SidePanels {
  readonly switches: HTMLButtonElement[];
  private readonly panels: HTMLElement[];

  constructor(story: HTMLElement, inspector: HTMLElement) {
    this.panels = [story, inspector];
    this.switches = [
      iconButton("left", "Story panel", () => this.toggle(story)),
      iconButton("right", "Inspector panel", () => this.toggle(inspector)),
    ];
    if (innerWidth >= ROOM_FOR_BOTH) this.open(story, inspector);
    else if (matchMedia(PHONE).matches && !window.frameElement) this.open(story);
    else if (innerWidth >= ROOM_FOR_ONE) this.open(inspector);
    else this.open();
    addEventListener("resize", () => this.open(...this.opened()));
  }

  /** Hides them if any is open, and else shows them. */
  toggleAll(): void {
    this.open(...(this.opened().length > 0 ? [] : this.panels));
  }

  private opened(): HTMLElement[] {
    return this.panels.filter(({ hidden }) => !hidden);
  }

  private toggle(panel: HTMLElement): void {
    const others = this.opened().filter((other) => other !== panel);
    this.open(...(panel.hidden ? [panel, ...others] : others));
  }

  /** As many of these as there is room for, and no others. */
  private open(...wanted: HTMLElement[]): void {
    const fitting = wanted.slice(0, innerWidth >= ROOM_FOR_BOTH ? 2 : 1);
    this.panels.forEach((panel, i) => {
      panel.hidden = !fitting.includes(panel);
      setPressed(this.switches[i], !panel.hidden);
    });
  }
}
