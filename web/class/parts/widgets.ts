import { h, redraw, setText, show, type Child } from "../../common/dom";
import { sentence } from "../model/words";

/** As redraw, but the focus goes back to the element with the same `data-key`. */
export function redrawKeepingFocus(parent: Element, madeOf: unknown, build: () => Child[]): void {
  const focused = document.activeElement as HTMLElement | null;
  const key = parent.contains(focused) ? focused?.dataset.key : undefined;
  redraw(parent, madeOf, build);
  if (key === undefined || parent.contains(focused)) return;
  parent
    .querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)
    ?.focus({ preventScroll: true });
}

export const link = (href: string, ...children: Child[]): HTMLAnchorElement =>
  h("a", { href, "data-key": href }, ...children);

export const headings = (...names: string[]): HTMLElement =>
  h("thead", {}, h("tr", {}, ...names.map((name) => h("th", { scope: "col" }, name))));

/** A table that may be wider than a phone scrolls by itself. */
export const scrolling = (label: string, table: HTMLElement): HTMLElement =>
  h("div", { class: "scrolling", role: "region", "aria-label": label, tabindex: 0 }, table);

export const localAddressWarning = (): Child =>
  /^(localhost|127\.|\[::1\])/.test(location.hostname) &&
  h(
    "p",
    { class: "fault" },
    "This address works only on this machine. Start the class with --listen 0.0.0.0, and open the address that it prints.",
  );

/** Where a page says what went wrong. */
export class FaultLine {
  readonly element = h("p", { class: "fault", role: "alert" });

  readonly set = (text: string): void => setText(this.element, sentence(text));

  /** Does the work, and shows any error. */
  attempt(work: () => Promise<unknown>): void {
    this.set("");
    work().catch((error: Error) => this.set(error.message));
  }
}

export interface Tab {
  name: string;
  content: HTMLElement;
  onShow?: () => void;
}

export class Tabs {
  readonly element: HTMLElement;
  private readonly parts: [HTMLButtonElement, HTMLElement][];

  constructor(private readonly tabs: Tab[]) {
    this.parts = tabs.map(({ name, content }) => [
      h("button", { type: "button", role: "tab", onclick: () => this.select(name) }, name),
      h("div", { role: "tabpanel", "aria-label": name, tabindex: 0 }, content),
    ]);
    const list = h("div", { role: "tablist" }, ...this.parts.map(([tab]) => tab));
    list.addEventListener("keydown", ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next =
        (this.parts.findIndex(([tab]) => tab === target) + step + tabs.length) % tabs.length;
      this.select(tabs[next].name);
      this.parts[next][0].focus();
    });
    this.element = h("section", { class: "tabs" });
    show(this.element, list, ...this.parts.map(([, panel]) => panel));
    this.select(tabs[0].name);
  }

  select(name: string): void {
    this.parts.forEach(([tab, panel], i) => {
      panel.hidden = this.tabs[i].name !== name;
      tab.ariaSelected = String(!panel.hidden);
    });
    this.tabs.find((tab) => tab.name === name)?.onShow?.();
  }
}
