// What sets a batch's settings apart.
import * as Plot from "@observablehq/plot";
import { brief, distinct, report, table, where, type Row } from "./data";
import { BLUE, NEUTRAL, marginFor, rowPlot, sideTexts } from "./plots";
import { grid, picker, section, sources, tag, type Part } from "./widgets";

const MOST_DRAWN = 10;
const TITLES = new Map([
  ["ending", "Endings"],
  ["key point", "Key points"],
  ["outcome", "Outcomes"],
  ["clusters", "Clusters"],
  ["kind", "Kinds of character"],
  ["ties", "Ties"],
  ["end feeling", "Feelings at the end"],
  ["conflict", "Conflicts"],
  ["deed", "Deeds"],
  ["scene", "Time in sub-scenes"],
  ["emotion", "Emotions elicited"],
  ["suspicious", "Suspicions"],
  ["reported", "Figures that the agents report"],
]);

/** An arrow for each figure, from its value under the first setting. */
function arrows(rows: Row[]): Part {
  const domain = distinct(rows, "figure");
  const y = "figure";
  const texts = sideTexts(rows, { y }, (row) => `${brief(row.first)} → ${brief(row.value)}`);
  return rowPlot(domain, 20, {
    marginLeft: Math.max(330, marginFor(domain)),
    marginRight: texts.marginRight,
    x: { label: String(rows[0].unit), grid: true, zero: true, nice: true, inset: 6 },
    marks: [
      Plot.arrow(rows, {
        y,
        x1: "first",
        x2: "value",
        stroke: BLUE,
        strokeWidth: 2,
        headLength: 6,
      }),
      Plot.dot(rows, { y, x: "first", fill: NEUTRAL, r: 4 }),
      texts.mark,
    ],
  });
}

function inWords(row: Row): Row {
  const change = `${brief(row.change)} (${brief(row.change_low)} to ${brief(row.change_high)})`;
  return { figure: row.figure, before: row.first, after: row.value, change };
}

function byTopic(rows: Row[]): Part {
  return [...TITLES].map(([topic, title]) => {
    const all = where(rows, { topic });
    const draw = (unit: string) => {
      const own = where(all, { unit });
      if (!unit) return grid(own.map(inWords));
      const rest = tag("p.note", `The ${MOST_DRAWN} clearest of ${own.length}.`);
      return [arrows(own.slice(0, MOST_DRAWN)), own.length > MOST_DRAWN ? rest : null];
    };
    return all.length > 0 ? [tag("h4", title), distinct(all, "unit").map(draw)] : null;
  });
}

export function differenceSection(): Part {
  const [first, ...others] = report.settings.map(({ label }) => label);
  if (others.length === 0) return null;
  const draw = (setting: string) => {
    const rows = where(table("differences"), { setting });
    return [
      tag("h3", `From ${first} to ${setting}`),
      rows.length > 0 ? byTopic(rows) : tag("p", "These runs show no clear difference."),
    ];
  };
  return section(
    "Differences",
    tag(
      "p.note",
      "Of all the figures on this page, those that differ from the first setting by more than chance explains, allowing for how many there are. It takes five runs of each.",
    ),
    picker("Setting", others, draw),
    sources("differences"),
  );
}
