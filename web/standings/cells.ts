import { h, type Child } from "../common/dom";

export const row = (...cells: Child[]): HTMLElement => h("tr", {}, ...cells);

export const figure = (value: number, decimals = 0): HTMLElement =>
  h("td", { class: "number" }, value.toFixed(decimals));

export function table(heading: Child[], rows: HTMLElement[]): HTMLElement {
  const parts = [h("thead", {}, row(...heading)), h("tbody", {}, ...rows)];
  return h("div", { class: "scroll" }, h("table", {}, ...parts));
}

/** To a file of the tournament's folder, whose name may be a student's. */
export const fileLink = (path: string, text: string): HTMLElement =>
  h("a", { href: path.split("/").map(encodeURIComponent).join("/") }, text);
