import { h } from "../common/dom";
import { figure, fileLink, row, table } from "./cells";
import { results, type Estimate, type Standing } from "./data";
import { linkToMatchesOf } from "./matches";

const { entries, standings, ranking } = results;
/** With more entries than this, a square of them all is too wide to read. */
const MOST_HEAD_TO_HEAD = 40;

const heading = (text: string, colspan = 1): HTMLElement =>
  h("th", { colspan, class: colspan === 1 && "number" }, text);

/** The figure, a picture of it on a scale, and its interval. */
function estimateCells(
  { value, interval }: Estimate,
  decimals: number,
  [least, most]: [number, number],
): HTMLElement[] {
  const percent = (x: number): number => (100 * (x - least)) / (most - least);
  const [low, high] = (interval ?? [value, value]).map(percent);
  const scale = h(
    "div",
    { class: "scale" },
    h("i", { style: `left:${low}%;width:${high - low}%` }),
    h("b", { style: `left:${percent(value)}%` }),
  );
  const ends = interval?.map((end) => end.toFixed(decimals)).join(" to ");
  return [figure(value, decimals), h("td", {}, scale), h("td", { class: "hint" }, ends)];
}

function explanation(): string {
  if (ranking === "swiss") {
    return `Ranked by score: 1 for a win and ½ for a draw, and a bye counts as a round of wins. Ties
      go by Buchholz, the sum of the rivals' scores, and then by points a match.`;
  }
  return `Ranked by ${ranking === "points" ? "points a match" : "share of wins"}. A draw is half a
    win. Each bar is a 95% interval: where two overlap, more rounds could change the order.`;
}

export function standingsSection(): HTMLElement {
  const ends = standings.flatMap(({ points }) => points.interval ?? [points.value]);
  const range: [number, number] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  const scoreCells = (s: Standing): HTMLElement[] =>
    ranking === "swiss"
      ? [s.score, s.buchholz, s.points.value]
          .map((value) => figure(value, 1))
          .concat(figure(entries[s.entry].byes))
      : [...estimateCells(s.points, 1, range), ...estimateCells(s.winShare, 2, [0, 1])];
  const rows = standings.map((s) => {
    const { fault, account } = entries[s.entry];
    return row(
      figure(s.rank),
      h("td", { class: "entry" }, linkToMatchesOf(s.entry)),
      ...scoreCells(s),
      ...[s.won, s.drawn, s.lost, s.forfeited].map((count) => figure(count)),
      h("td", {}, fault !== "" && fileLink(account, "why it is out")),
    );
  });
  const headings = [
    h("th"),
    h("th", {}, "Entry"),
    ...(ranking === "swiss"
      ? ["Score", "Buchholz", "Points a match", "Byes"].map((text) => heading(text))
      : [heading("Points a match", 3), heading("Share of wins", 3)]),
    ...["Won", "Drawn", "Lost", "Forfeited"].map((text) => heading(text)),
    h("th"),
  ];
  const ofRivals = results.teams.length > 2 ? " Each rival in a match counts by itself." : "";
  return h(
    "section",
    { id: "standings" },
    h("h2", {}, results.unplayed ? "Standings so far" : "Standings"),
    h("p", { class: "note" }, explanation() + ofRivals),
    table(headings, rows),
  );
}

export function headToHeadSection(): HTMLElement | undefined {
  if (standings.length > MOST_HEAD_TO_HEAD) return undefined;
  const means = new Map(standings.map((s) => [s.entry, new Map(s.headToHead)]));
  const cell = (entry: number, rival: number): HTMLElement => {
    const [own, theirs] = [means.get(entry)?.get(rival), means.get(rival)?.get(entry)];
    if (own === undefined || theirs === undefined) return h("td");
    return h("td", { class: own > theirs ? "number ahead" : "number" }, own.toFixed(1));
  };
  // By position, since entries may share a rank.
  const numbers = standings.map((s, i) =>
    h("th", { class: "number", title: entries[s.entry].name }, String(i + 1)),
  );
  const rows = standings.map((s, i) =>
    row(
      figure(i + 1),
      h("td", { class: "entry" }, entries[s.entry].name),
      ...standings.map((rival) => cell(s.entry, rival.entry)),
    ),
  );
  const note = `The row's mean points against the entry of the column's number, shaded where it was
    ahead. Forfeits are left out.`;
  return h(
    "section",
    { id: "head-to-head" },
    h("h2", {}, "Head to head"),
    h("p", { class: "note" }, note),
    table([h("th"), h("th", {}, "Entry"), ...numbers], rows),
  );
}
