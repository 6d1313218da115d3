import { button, h, setOptions, show } from "../common/dom";
import { figure, fileLink, row, table } from "./cells";
import { results, type Match, type Side } from "./data";

const { entries, matches, teams } = results;
const ROWS_AT_ONCE = 200;

const chosenEntry = h("select", { "aria-label": "Entry", onchange: () => list(ROWS_AT_ONCE) });
const forfeitsOnly = h("input", { type: "checkbox", onchange: () => list(ROWS_AT_ONCE) });
const listed = h("div");

const hasForfeit = (sides: Side[]): boolean => sides.some(([, , forfeits]) => forfeits);

function sideCells([state, , sides]: Match): HTMLElement[] {
  const forfeited = hasForfeit(sides);
  return sides.flatMap((side) => {
    const [entry, points, forfeits] = side;
    const wins = forfeited ? !forfeits : sides.every((other) => other === side || other[1] < points);
    const result = forfeits ? "forfeit" : state === "played" && !forfeited && String(points);
    return [
      h("td", { class: wins ? "entry winner" : "entry" }, entries[entry].name),
      h("td", { class: forfeits ? "number flagged" : "number" }, result),
    ];
  });
}

function matchRow(index: number): HTMLElement {
  const [state, round, , fault, account] = matches[index];
  return row(
    figure(index + 1),
    figure(round),
    ...sideCells(matches[index]),
    h("td", {}, state === "played" && fileLink(`matches/${index + 1}.html`, "Watch")),
    h("td", { class: "why" }, account ? fileLink(account, fault) : fault),
  );
}

function teamHeading({ name, colour }: (typeof teams)[number]): HTMLElement {
  const swatch = h("span", { class: "swatch" });
  swatch.style.backgroundColor = colour;
  return h("th", { colspan: 2 }, swatch, name);
}

function list(most: number): void {
  const found = [...matches.keys()].filter((index) => {
    const [, , sides] = matches[index];
    const own = sides.filter(([entry]) => ["", String(entry)].includes(chosenEntry.value));
    return forfeitsOnly.checked ? hasForfeit(own) : own.length > 0;
  });
  const numbers = ["Match", "Round"].map((text) => h("th", { class: "number" }, text));
  const headings = [...numbers, ...teams.map(teamHeading), h("th"), h("th")];
  show(
    listed,
    found.length > 0
      ? table(headings, found.slice(0, most).map(matchRow))
      : h("p", { class: "empty" }, "There is no such match."),
    found.length > most &&
      button(`Show more of the ${found.length} matches`, () => list(most + 5 * ROWS_AT_ONCE)),
  );
}

export function linkToMatchesOf(entry: number): HTMLElement {
  const choose = (): void => {
    chosenEntry.value = String(entry);
    list(ROWS_AT_ONCE);
  };
  return h("a", { href: "#matches", onclick: choose }, entries[entry].name);
}

export function matchesSection(): HTMLElement {
  const names = entries.map(({ name }, i): [string, string] => [String(i), name]);
  setOptions(chosenEntry, [["", "All entries"], ...names]);
  list(ROWS_AT_ONCE);
  // Coming back from a replay, the browser restores the two choices after the script has run.
  addEventListener("pageshow", ({ persisted }) => persisted || list(ROWS_AT_ONCE));
  return h(
    "section",
    { id: "matches" },
    h("h2", {}, "Matches"),
    h("div", { class: "picker" }, chosenEntry, h("label", {}, forfeitsOnly, "Only forfeits")),
    listed,
  );
}
