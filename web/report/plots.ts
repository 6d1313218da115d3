import * as Plot from "@observablehq/plot";
import { clock } from "../common/time";
import { brief, distinct, ranked, report, table, namesIn, where, type Row } from "./data";
import { picker, tag, type Part } from "./widgets";

export const INK = "#26303b";
export const ALARM = "#c62f2f";
export const BLUE = "#2f6fb5";
const PALETTE = [
  "#2f6fb5",
  "#e08214",
  "#2a9d6f",
  "#a257b8",
  "#c9455b",
  "#8c6d31",
  "#17a2b8",
  "#26303b",
];
export const NEUTRAL = "#8a949e";
/** The widths of a plot that shares a line with two others, and with one. */
export const THIRD = 300;
export const HALF = 457;
const WHOLE = 930;
const PAGE_PADDING = 30;
const NARROW = 640;
const LETTER = 7;
const LONGEST_LABEL = 56;
const MOST_LINES = 60;
const MOST_COLUMNS = 30;
const MOST_SIDE_BY_SIDE = 4;

const everyone = [
  ...new Set([
    ...report.characters,
    ...distinct(table("scene_end_feelings"), "whom"),
    ...distinct(table("events"), "cause").filter(Boolean),
  ]),
];

/** A character has one colour throughout the page. */
export function colourOf(name: string): string {
  return everyone.includes(name) ? PALETTE[everyone.indexOf(name) % PALETTE.length] : NEUTRAL;
}

export function castColours(names: string[]): Plot.ScaleOptions {
  return { type: "ordinal", domain: names, range: names.map(colourOf), legend: true };
}

export function otherColours(names: string[]): Plot.ScaleOptions {
  const range = names.map((_, i) => PALETTE[i % PALETTE.length]);
  const many = names.length > PALETTE.length;
  return { type: "ordinal", domain: names, ...(many ? { scheme: "turbo" } : { range }) };
}

/** Plots are drawn at the size that they are shown, so that their text keeps its size. */
export function pageWidth(): number {
  return Math.min(WHOLE, document.documentElement.clientWidth - PAGE_PADDING);
}

export function isNarrow(): boolean {
  return pageWidth() < NARROW;
}

/** On a narrow page, each plot has a line to itself. */
export function fitted(width: number): number {
  return isNarrow() ? pageWidth() : width;
}

/** One that must be wider than the page scrolls. */
export function plot(options: Plot.PlotOptions): Element {
  const { width = pageWidth() } = options;
  const figure = Plot.plot({ style: { fontSize: "12px", overflow: "visible" }, ...options, width });
  return width > pageWidth() ? tag("div.scroll", figure) : figure;
}

/** Whether a row's label stands above it, since there is no room beside it. */
function labelsGoAbove(marginLeft: number): boolean {
  return isNarrow() && marginLeft > pageWidth() / 4;
}

/** A plot with a row for each label. */
export function rowPlot(labels: string[], rowHeight: number, options: Plot.PlotOptions): Element {
  const { marginTop = 8, marginBottom = 40, marginLeft = marginFor(labels) } = options;
  const y = { ...bandsOf(labels), grid: true, ...options.y };
  const sized = (step: number) => ({
    ...options,
    marginTop,
    marginBottom,
    height: marginTop + step * labels.length + marginBottom,
  });
  if (!labelsGoAbove(marginLeft)) return plot({ ...sized(rowHeight), marginLeft, y });
  const band = rowHeight * (1 - (y.padding ?? 0.3));
  const step = band + 20;
  const gap = 1 - band / step;
  const above = Plot.axisY({
    tickFormat: shortened,
    tickSize: 0,
    tickPadding: 0,
    fontSize: 11,
    textAnchor: "start",
    dy: -band / 2 - 8,
    textStroke: "var(--paper)",
  });
  return plot({
    ...sized(step),
    marginLeft: 10,
    y: { ...y, paddingInner: gap, paddingOuter: gap / 2, align: 1 },
    marks: [options.marks, above],
  });
}

export function shortened(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

export function marginFor(labels: string[]): number {
  return 20 + LETTER * Math.max(4, ...labels.map((label) => shortened(label).length));
}

function bandsOf(domain: string[]): Plot.ScaleOptions {
  return { type: "band", domain, label: null, tickSize: 0, tickFormat: shortened };
}

/** World time, with ticks at round times, as many as fit the width. */
export function timeAxis(start: number, end: number, width = pageWidth()): Plot.ScaleOptions {
  const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400, 21600];
  const step = steps.find((each) => (end - start) / each <= width / 70) ?? 43200;
  const first = Math.ceil(start / step);
  const ticks = Array.from(
    { length: Math.floor(end / step) - first + 1 },
    (_, i) => (first + i) * step,
  );
  const label = end < 3600 ? "time (min:s)" : "time (h:min:s)";
  return { domain: [start, end], ticks, tickFormat: clock, label, grid: true };
}

/** The commonest, if there are too many to draw, in the order of the alphabet. */
function commonest(rows: Row[], column: string, most: number): string[] {
  return ranked(rows, column, "count").slice(0, most).sort();
}

function noteOnOmitted(drawn: string[], rows: Row[], column: string): Part {
  const all = distinct(rows, column).length;
  if (all === drawn.length) return null;
  return tag("p.note", `These are the ${drawn.length} commonest of ${all}; the table has all.`);
}

function describeBox(row: Row): string {
  const figures = ["count", "mean", "least", "q1", "median", "q3", "most"];
  return figures.map((name) => `${name} ${brief(row[name])}`).join("\n");
}

/** A line for each value of `column`, and a panel for each `whom` if the rows have one. */
export function boxPlot(all: Row[], outliers: Row[], column: string, label: string): Part {
  const whoms = "whom" in all[0] ? namesIn(all, "whom") : null;
  if (whoms && whoms.length > (isNarrow() ? 1 : MOST_SIDE_BY_SIDE)) {
    return picker("Towards", whoms, (whom) =>
      boxPlot(where(all, { whom }), outliers, column, label),
    );
  }
  const domain = commonest(all, column, MOST_LINES);
  const rows = all.filter((row) => domain.includes(String(row[column])));
  const line = { y: column, fx: whoms ? "whom" : undefined };
  const colour = (row: Row) => colourOf(String(row.whom ?? row.who));
  const rings = new Map(
    outliers
      .filter(
        (row) =>
          domain.includes(String(row.subject)) && (whoms?.includes(String(row.whom)) ?? true),
      )
      .map((row) => [
        `${row.subject} ${row.whom} ${brief(row.value)}`,
        { ...row, [column]: row.subject },
      ]),
  );
  const figure = rowPlot(domain, 20, {
    marginTop: 28,
    marginBottom: 42,
    x: { label, grid: true, nice: true, zero: true, inset: 6 },
    y: { padding: 0.3 },
    fx: { domain: whoms ?? undefined, label: null, tickFormat: (name) => `towards ${name}` },
    marks: [
      Plot.ruleX([0], { stroke: NEUTRAL }),
      Plot.ruleY(rows, { ...line, x1: "low_whisker", x2: "high_whisker", stroke: colour }),
      Plot.barX(rows, { ...line, x1: "q1", x2: "q3", fill: colour, fillOpacity: 0.6 }),
      Plot.tickX(rows, { ...line, x: "median", stroke: INK, strokeWidth: 2 }),
      Plot.dot(rows, { ...line, x: "mean", r: 2, fill: INK, title: describeBox, tip: true }),
      Plot.dot([...rings.values()], {
        ...line,
        x: "value",
        r: 2,
        stroke: colour,
        strokeWidth: 0.8,
      }),
    ],
  });
  return [figure, noteOnOmitted(domain, all, column)];
}

interface Cells {
  lines: string[];
  columns: string[];
  y: string;
  x: string;
  label?: string;
  text: (row: Row) => string;
  title: (row: Row) => string;
  /** From 0 to 1. */
  shade: (row: Row) => number;
}

/** A shaded cell for each row, which is never narrower than its text. */
export function cellPlot(
  rows: Row[],
  { lines, columns, y, x, label, text, title, shade }: Cells,
): Part {
  const left = labelsGoAbove(marginFor(lines)) ? 10 : marginFor(lines);
  const longest = rows.reduce((most, row) => Math.max(most, text(row).length), 2);
  const room = (margin: number) => (pageWidth() - left - margin) / columns.length;
  const slanted = marginFor(columns) - 14 > Math.min(84, room(10));
  const marginRight = slanted ? marginFor(columns) * 0.7 : 10;
  const cell = Math.max(12 + (LETTER + 1) * longest, Math.min(84, room(marginRight)));
  return rowPlot(lines, 24, {
    width: Math.floor(left + cell * columns.length + marginRight),
    marginTop: slanted ? 20 + marginFor(columns) * 0.7 : 44,
    marginRight,
    marginBottom: 6,
    x: {
      ...bandsOf(columns),
      axis: "top",
      tickRotate: slanted ? -45 : 0,
      label: slanted ? null : (label ?? null),
    },
    y: { padding: 0.1 },
    color: { type: "linear", domain: [0, 1], range: ["#eef4fb", BLUE] },
    marks: [
      Plot.cell(rows, { x, y, fill: shade, title, tip: true }),
      Plot.cell(
        rows.filter((row) => row.suspicion),
        { x, y, stroke: ALARM, strokeWidth: 2.5 },
      ),
      Plot.text(rows, { x, y, text, fill: (row: Row) => (shade(row) > 0.7 ? "white" : INK) }),
    ],
  });
}

/** Counts, with a line for each value of `y` and a column for each of `x`. */
export function matrix(all: Row[], y: string, x: string): Part {
  const lines = commonest(all, y, MOST_LINES);
  const columns = commonest(all, x, MOST_COLUMNS);
  const rows = all.filter((row) => lines.includes(`${row[y]}`) && columns.includes(`${row[x]}`));
  const most = Math.max(...rows.map((row) => Number(row.count)));
  const figure = cellPlot(rows, {
    lines,
    columns,
    y,
    x,
    label: x,
    text: (row) => String(row.count),
    title: (row) => `${row[y]}\n${row[x]}\n${row.count} times, in ${row.runs} runs`,
    shade: (row) => Math.sqrt(Number(row.count) / most),
  });
  return [figure, noteOnOmitted(lines, all, y), noteOnOmitted(columns, all, x)];
}

/** Beside each row of a plot, at its right edge, with the margin that the texts need. */
export function sideTexts(
  rows: Row[],
  place: Plot.TextOptions,
  text: (row: Row) => string,
): { marginRight: number; mark: Plot.Markish } {
  return {
    marginRight: marginFor(rows.map(text)) - 6,
    mark: Plot.text(rows, { ...place, text, frameAnchor: "right", textAnchor: "start", dx: 12 }),
  };
}

/** A bar for each value of `column`, the longest first. */
export function bars(all: Row[], column: string, length: string, label: string): Part {
  const domain = ranked(all, column, length).slice(0, MOST_LINES);
  const rows = all.filter((row) => domain.includes(String(row[column])));
  const place = { x: length, y: column };
  return rowPlot(domain, 20, {
    marginRight: 50,
    marginBottom: 42,
    x: { label, grid: true },
    y: { padding: 0.1, grid: false },
    marks: [
      Plot.barX(rows, { ...place, fill: (row: Row) => colourOf(String(row.who)) }),
      Plot.text(rows, {
        ...place,
        text: (row: Row) => brief(row[length]),
        dx: 4,
        textAnchor: "start",
      }),
    ],
  });
}
