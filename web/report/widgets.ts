import { button, download, h, setOptions, setPressed } from "../common/dom";
import { clock } from "../common/time";
import { brief, distinct, report, table, namesIn, where, type Cell, type Row } from "./data";

export type Part = Node | string | null | Part[];

const ROWS_AT_FIRST = 15;
const MOST_BUTTONS = 8;
const TIMES = new Set(["time", "from", "to"]);
const COMMANDS = new Set(["command", "example", "least_at", "most_at"]);

function flat(parts: Part[]): (Node | string)[] {
  return parts.flatMap((part) => (Array.isArray(part) ? flat(part) : (part ?? [])));
}

/** `h` for parts. `name` is a tag, perhaps with a class: "p.note". */
export function tag(name: string, ...parts: Part[]): HTMLElement {
  const [kind, className] = name.split(".");
  return h(kind as keyof HTMLElementTagNameMap, { class: className }, ...flat(parts));
}

/** Null if all its parts are empty. */
export function section(title: string, ...parts: Part[]): HTMLElement | null {
  if (flat(parts).length === 0) return null;
  const element = tag("section", tag("h2", title), parts);
  element.id = title.toLowerCase().replaceAll(/\W+/g, "-");
  return element;
}

/** Nothing, if there are no rows to draw. */
export function panel(title: string, note: string, rows: Row[], draw: (rows: Row[]) => Part): Part {
  if (rows.length === 0) return null;
  return tag("div.panel", tag("h3", title), note ? tag("p.note", note) : null, draw(rows));
}

/** Draws the first choice, and any other when it is picked. A lone choice is still named. */
export function picker(label: string, choices: string[], draw: (choice: string) => Part): Part {
  if (choices.length < 2) {
    const named = (choice: string) => tag("div.picker", tag("span", label), tag("b", choice));
    return choices.map((choice) => [choice ? named(choice) : null, draw(choice)]);
  }
  const view = tag("div");
  const controls = tag("div.picker", tag("span", label));
  const show = (choice: string) => {
    view.replaceChildren(...flat([draw(choice)]));
    for (const each of controls.querySelectorAll("button")) {
      setPressed(each, each.textContent === choice);
    }
  };
  if (choices.length <= MOST_BUTTONS) {
    controls.append(...choices.map((choice) => button(choice, () => show(choice))));
  } else {
    const menu = h("select", { "aria-label": label, onchange: () => show(menu.value) });
    setOptions(
      menu,
      choices.map((choice) => [choice, choice]),
    );
    controls.append(menu);
  }
  show(choices[0]);
  return [controls, view];
}

export function perCharacter(rows: Row[], draw: (own: Row[]) => Part): Part {
  return picker("Character", namesIn(rows), (who) => draw(where(rows, { who })));
}

/** For a table of averages, which are never taken over several settings. */
export function perSetting(rows: Row[], draw: (own: Row[]) => Part): Part {
  return picker("Setting", distinct(rows, "setting"), (setting) => draw(where(rows, { setting })));
}

/** A panel on one of the report's tables, a character at a time. */
export function characterPanel(
  title: string,
  note: string,
  name: string,
  draw: (own: Row[]) => Part,
): Part {
  return panel(title, note, table(name), (rows) => perCharacter(rows, draw));
}

/** One click selects it, ready to copy. */
export function command(text: Cell): HTMLElement {
  return tag("code.command", String(text));
}

function cellOf(column: string, value: Cell): HTMLElement {
  if (COMMANDS.has(column)) return tag("td", command(value));
  if (typeof value !== "number") return tag("td", value);
  return tag("td.number", TIMES.has(column) ? clock(value) : brief(value));
}

/** Columns that are empty throughout are left out. */
export function grid(rows: Row[], columns = Object.keys(rows[0])): Part {
  const shown = columns.filter((name) => rows.some((row) => (row[name] ?? "") !== ""));
  const heading = (name: string) => {
    const numeric = rows.some((row) => typeof row[name] === "number");
    return tag(numeric ? "th.number" : "th", name.replaceAll("_", " "));
  };
  const body = tag("tbody");
  const more = button("", () => extend(body.children.length * 10));
  const extend = (count: number) => {
    for (const row of rows.slice(body.children.length, count)) {
      const cells = shown.map((name) => cellOf(name, row[name]));
      body.append(tag(row.suspicion ? "tr.flagged" : "tr", cells));
    }
    more.textContent = `Show more (${body.children.length} of ${rows.length})`;
    more.hidden = body.children.length === rows.length;
  };
  extend(ROWS_AT_FIRST);
  return [tag("div.scroll", tag("table", tag("thead", tag("tr", shown.map(heading))), body)), more];
}

function csvCell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "");
  const inert = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[,;"\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function saveCsv(name: string, rows: Row[]): void {
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row))];
  const text = lines.map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
  download(`${name}.csv`, new Blob([text], { type: "text/csv" }));
}

/** Drawn only once it is asked for. */
export function folded(title: string, draw: () => Part): Part {
  const details = tag("details", tag("summary", title));
  details.addEventListener("toggle", () => details.append(...flat([draw()])), { once: true });
  return details;
}

/** Whole tables, folded away. */
export function sources(...names: string[]): Part {
  return names.map((name) => {
    const rows = table(name);
    if (rows.length === 0) return null;
    if (report.page.partial.includes(name)) {
      return folded(`${name}.csv (the ${rows.length} rows on this page)`, () => grid(rows));
    }
    const save = button("Save as CSV", () => saveCsv(name, rows));
    return folded(`${name}.csv (${rows.length})`, () => [grid(rows), save]);
  });
}
