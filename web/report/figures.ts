// Rates and means with their confidence intervals, for one setting or side by side for many.
import * as Plot from "@observablehq/plot";
import { withoutLead, brief, distinct, ranked, report, table, where, type Row } from "./data";
import {
  ALARM,
  BLUE,
  HALF,
  THIRD,
  fitted,
  isNarrow,
  marginFor,
  otherColours,
  plot,
  rowPlot,
  shortened,
  sideTexts,
} from "./plots";
import { grid, panel, picker, tag, type Part } from "./widgets";

const FIGURES_A_PAGE = 30;
const MOST_AGENTS_TOGETHER = 6;

export interface Measure {
  /** The column with the estimate. `low` and `high` hold its interval. */
  value: string;
  label: string;
}

export const PERCENT: Measure = { value: "percent", label: "% of runs" };
export const MEAN: Measure = { value: "mean", label: "mean" };

const settings = new Map(report.settings.map(({ label, values }) => [label, values]));

/** How many runs a figure's rows count, under all settings. */
function runsOf(rows: Row[]): number {
  return rows.reduce((sum, row) => sum + Number(row.runs), 0);
}

/** Names the figures that are taken over fewer runs than the report has. */
function fewerRuns(rows: Row[]): Part {
  const listed = distinct(rows, "figure").flatMap((figure) => {
    const runs = runsOf(where(rows, { figure }));
    return runs < report.runs ? `${figure} (${runs})` : [];
  });
  if (listed.length === 0) return null;
  return tag(
    "p.note",
    `Over only some of the ${report.runs} runs, as the others lack it: ${listed.join("; ")}.`,
  );
}

function intervalOf({ low, high }: Row): string {
  return low === null ? "" : `${brief(low)} to ${brief(high)}`;
}

function withInterval(row: Row, { value }: Measure): string {
  const interval = row.low === null ? "" : ` (${intervalOf(row)})`;
  return `${brief(row[value])}${value === "percent" ? "%" : ""}${interval}`;
}

/** One setting, and figures that share no scale. */
function listMeans(rows: Row[]): Part {
  const spread = isNarrow() ? [] : ["deviation", "least", "median", "most"];
  return grid(
    rows.map((row) => ({ ...row, "95% interval": intervalOf(row) })),
    ["figure", "runs", "mean", "95% interval", ...spread],
  );
}

/** One setting: a line for each figure, on a common scale. */
function intervals(rows: Row[], measure: Measure): Part {
  const domain = distinct(rows, "figure");
  const cited = rows.filter((row) => typeof row.reference === "number");
  const y = "figure";
  const texts = sideTexts(rows, { y }, (row) => withInterval(row, measure));
  const figure = rowPlot(domain, 22, {
    marginLeft: Math.max(250, marginFor(domain)),
    marginRight: texts.marginRight,
    marginBottom: 44,
    x: { label: measure.label, grid: true, zero: true, nice: true, inset: 6 },
    marks: [
      Plot.ruleY(rows, { y, x1: "low", x2: "high", stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(rows, { y, x: measure.value, fill: BLUE, r: 4 }),
      Plot.dot(cited, { y, x: "reference", symbol: "diamond", stroke: ALARM, r: 4 }),
      texts.mark,
    ],
  });
  const key = tag("p.note", tag("span.cited", "◇"), ` ${report.reference_source}`);
  return [figure, cited.length > 0 ? key : null];
}

/** Several settings: a small plot for each figure, along one varied key and coloured by the rest. */
function sweep(rows: Row[], measure: Measure, key: string): Part {
  const axis = report.varied.indexOf(key);
  const valuesOf = (row: Row) => settings.get(String(row.setting)) ?? [];
  const steps = [...new Set(report.settings.map(({ values }) => values[axis]))];
  const numeric = steps.every((step) => Number.isFinite(Number(step)));
  const points: Row[] = rows.map((row) => ({
    ...row,
    step: numeric ? Number(valuesOf(row)[axis]) : valuesOf(row)[axis],
    rest: report.varied
      .flatMap((name, i) => (i === axis ? [] : `${name}=${valuesOf(row)[i]}`))
      .join(" "),
  }));
  const rests = distinct(points, "rest");
  const color = otherColours(rests);
  const slanted = !numeric && steps.length * marginFor(steps) > 330;
  const small = (name: string) => {
    const own = where(points, { figure: name });
    if (numeric) own.sort((a, b) => Number(a.step) - Number(b.step));
    const spread = { x: "step", y1: "low", y2: "high" };
    const title = (row: Row) => `${row.setting}\n${withInterval(row, measure)}`;
    const estimate = { x: "step", y: measure.value };
    // Named values stand side by side, so that their intervals do not hide each other.
    const apart = rests.map((rest, i) => {
      const dx = numeric ? 0 : (i - (rests.length - 1) / 2) * Math.min(8, 40 / rests.length);
      const series = where(own, { rest });
      return [
        Plot.ruleX(series, { ...spread, stroke: "rest", strokeWidth: numeric ? 1 : 2, dx }),
        Plot.dot(series, { ...estimate, fill: "rest", r: 3, dx }),
      ];
    });
    const figure = plot({
      width: fitted(THIRD),
      height: slanted ? 230 : 190,
      marginLeft: 46,
      marginTop: 24,
      marginBottom: slanted ? 76 : 36,
      x: numeric
        ? { label: key, inset: 8, ticks: 5 }
        : { type: "point", domain: steps, label: key, tickRotate: slanted ? -30 : 0 },
      y: {
        label: measure.label,
        grid: true,
        nice: true,
        ticks: 5,
        ...(measure.value === "percent" && { zero: true }),
      },
      color,
      marks: [
        numeric ? Plot.areaY(own, { ...spread, z: "rest", fill: "rest", fillOpacity: 0.13 }) : null,
        numeric ? Plot.line(own, { ...estimate, stroke: "rest" }) : null,
        apart,
        Plot.tip(own, Plot.pointer({ ...estimate, title })),
      ],
    });
    return tag("div", tag("h4", shortened(name)), figure);
  };
  return [
    rests.length > 1 ? Plot.legend({ color }) : null,
    tag("div.multiples", distinct(rows, "figure").map(small)),
  ];
}

/** Settings that each change one key: a small plot for each figure, with the baseline as a line. */
function againstBaseline(rows: Row[], measure: Measure): Part {
  const domain = report.settings.map(({ label }) => label);
  const small = (name: string) => {
    const own = where(rows, { figure: name });
    const estimate = { y: "setting", x: measure.value };
    const title = (row: Row) => withInterval(row, measure);
    const figure = rowPlot(domain, 19, {
      width: fitted(HALF),
      marginLeft: marginFor(domain),
      marginTop: 4,
      marginBottom: 38,
      x: { label: measure.label, grid: true, nice: true, ticks: 5, inset: 6 },
      marks: [
        Plot.ruleX(where(own, { setting: domain[0] }), {
          x: measure.value,
          strokeDasharray: "3 3",
        }),
        Plot.ruleY(own, { y: "setting", x1: "low", x2: "high", stroke: BLUE, strokeWidth: 2 }),
        Plot.dot(own, { ...estimate, fill: BLUE, r: 3.5, title, tip: true }),
      ],
    });
    return tag("div", tag("h4", shortened(name)), figure);
  };
  return tag("div.multiples", distinct(rows, "figure").map(small));
}

/** `rows` have a `figure` and a `setting`. Figures that share no unit are listed, not drawn. */
export function compare(rows: Row[], measure: Measure, oneUnit = true): Part {
  const names = distinct(rows, "figure");
  const pages = new Map<string, Row[]>();
  for (let first = 0; first < names.length; first += FIGURES_A_PAGE) {
    const page = names.slice(first, first + FIGURES_A_PAGE);
    const own = rows.filter((row) => page.includes(String(row.figure)));
    pages.set(`${first + 1} to ${first + page.length}`, own);
  }
  const keys = report.varied.filter(
    (_, i) => new Set(report.settings.map(({ values }) => values[i])).size > 1,
  );
  const draw = (page: Row[]): Part => {
    if (keys.length > 0 && report.one_at_a_time) return againstBaseline(page, measure);
    if (keys.length === 1) return sweep(page, measure, keys[0]);
    if (keys.length > 1) return picker("Along", keys, (key) => sweep(page, measure, key));
    if (oneUnit) return intervals(page, measure);
    return listMeans(page);
  };
  const show = (title: string) => {
    const page = pages.get(title) ?? [];
    return [draw(page), fewerRuns(page)];
  };
  const titles = [...pages.keys()];
  return titles.length > 1 ? picker("Figures", titles, show) : titles.map(show);
}

/** A figure for each value of `column`, the greatest first. */
export function totals(rows: Row[], column: string, label: string): Part {
  const named = ranked(rows, column, "mean").flatMap((figure) =>
    where(rows, { [column]: figure }).map((row) => ({ ...row, figure })),
  );
  return compare(named, { ...MEAN, label });
}

/** The section Endings follows the lead, and does not repeat it. */
function rowsOn(topic: string, name: string): Row[] {
  const isEnding = ["ending", "outcome", "key point"].includes(topic);
  return where(isEnding ? withoutLead(name) : table(name), { topic });
}

/** Among settings, a figure that never occurs gets a mention and not a plot. */
export function rates(topic: string, title: string, note: string): Part {
  return panel(title, note, rowsOn(topic, "rates"), (rows) => {
    if (report.settings.length < 2) return compare(rows, PERCENT);
    const never = distinct(rows, "figure").filter((figure) => {
      const own = where(rows, { figure });
      return runsOf(own) === report.runs && own.every((row) => row.count === 0);
    });
    const rest = rows.filter((row) => !never.includes(String(row.figure)));
    return [
      compare(rest, PERCENT),
      never.length > 0 ? tag("p", `In no run: ${never.join("; ")}.`) : null,
    ];
  });
}

export function means(topic: string, title: string, note: string, oneUnit: boolean): Part {
  const draw = (rows: Row[]): Part => {
    const fixed = distinct(rows, "figure").flatMap((figure) => {
      const own = where(rows, { figure });
      const value = own[0].least;
      const isFixed = own.every((row) => row.least === value && row.most === value);
      return isFixed && runsOf(own) === report.runs ? [own[0]] : [];
    });
    const rest = rows.filter((row) => fixed.every((other) => other.figure !== row.figure));
    const listed = fixed.map((row) => `${row.figure} is ${brief(row.least)}`).join("; ");
    return [compare(rest, MEAN, oneUnit), listed ? tag("p", `In every run, ${listed}.`) : null];
  };
  const whose = (row: Row) => String(row.figure).split(".")[0];
  return panel(title, note, rowsOn(topic, "means"), (rows) => {
    const agents = topic === "reported" ? [...new Set(rows.map(whose))] : [];
    if (agents.length <= MOST_AGENTS_TOGETHER) return draw(rows);
    return picker("Character", agents, (who) => draw(rows.filter((row) => whose(row) === who)));
  });
}
