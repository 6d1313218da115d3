// The sections on one run.
import * as Plot from "@observablehq/plot";
import { clock } from "../common/time";
import { levelCurves } from "./batch";
import {
  withoutLead,
  brief,
  distinct,
  ranked,
  report,
  table,
  namesIn,
  where,
  type Row,
} from "./data";
import {
  INK,
  castColours,
  colourOf,
  marginFor,
  otherColours,
  plot,
  rowPlot,
  timeAxis,
} from "./plots";
import { grid, panel, perCharacter, section, sources, tag, type Part } from "./widgets";

const MOST_LEVELS = 7;
const NOBODY = "nobody";

function runTime(): Plot.ScaleOptions {
  return timeAxis(report.page.from, Math.max(report.page.to, 1));
}

function describeEvent(row: Row): string {
  // Of one's own deed, this is whom it was done to.
  const cause = row.cause ? ` (${row.cause})` : "";
  const lines = [`${clock(Number(row.time))} ${row.event}${cause}`, row.variables, row.emotions];
  return lines.filter(Boolean).join("\n");
}

function feelingPlots(rows: Row[]): Part {
  const color = castColours(namesIn(rows, "name"));
  const values = rows.map((row) => Number(row.value));
  const domain = [
    values.reduce((a, b) => Math.min(a, b), 0),
    values.reduce((a, b) => Math.max(a, b), 0),
  ];
  const one = (who: string) => {
    const events = where(table("events"), { who }).filter((row) => row.feeling !== null);
    const deeds = where(table("deeds"), { who }).filter((row) => row.feeling !== null);
    const describeDeed = (row: Row) => `${clock(Number(row.time))} ${row.action} ${row.subject}`;
    const figure = plot({
      height: 230,
      marginTop: 24,
      marginBottom: 38,
      x: runTime(),
      y: { label: "feeling", domain, nice: true, grid: true },
      color: { ...color, legend: false },
      marks: [
        Plot.ruleY([0], { stroke: INK, strokeOpacity: 0.4 }),
        Plot.line(where(rows, { who }), {
          x: "time",
          y: "value",
          stroke: "name",
          curve: "step-after",
        }),
        Plot.ruleX(deeds, { x: "time", stroke: "whom", insetTop: 160, title: describeDeed }),
        Plot.dot(events, {
          x: "time",
          y: "feeling",
          stroke: "cause",
          r: 2.5,
          title: describeEvent,
          tip: true,
        }),
      ],
    });
    return [tag("h4", `${who}'s feelings`), figure];
  };
  return [Plot.legend({ color }), namesIn(rows).map(one)];
}

function eventPlot(rows: Row[]): Part {
  const events = rows.map((row): Row => ({ ...row, by: row.cause || NOBODY }));
  const domain = distinct(events, "event").sort();
  const causes = namesIn(events, "by");
  return rowPlot(domain, 18, {
    x: runTime(),
    color: { ...castColours(causes), legend: false },
    symbol: { domain: causes, legend: true },
    marks: [
      Plot.dot(events, {
        x: "time",
        y: "event",
        fill: "by",
        symbol: "by",
        title: describeEvent,
        tip: true,
      }),
    ],
  });
}

function levelPlots(rows: Row[]): Part {
  return distinct(rows, "group").map((group) => {
    const all = where(rows, { group });
    const names = ranked(all, "name", "value").slice(0, MOST_LEVELS);
    const strongest = all.filter((row) => names.includes(String(row.name)));
    const line = { x: "time", y: "value", stroke: "name", curve: "step-after", tip: true } as const;
    return plot({
      height: 200,
      marginTop: 24,
      marginBottom: 38,
      x: runTime(),
      y: { label: group, grid: true, nice: true, zero: true },
      color: { ...otherColours(names), legend: true },
      marks: [Plot.line(strongest, line)],
    });
  });
}

/** A line for each value, with a bar wherever it holds. */
function lanes(rows: Row[], column: string, marginLeft: number, axis: boolean): Part {
  const domain = distinct(rows, column);
  const title = (row: Row) =>
    `${row[column]}\n${clock(Number(row.from))} to ${clock(Number(row.to))}`;
  const fill = colourOf(String(rows[0].who));
  return rowPlot(domain, 18, {
    marginLeft,
    marginRight: 20,
    marginTop: 4,
    marginBottom: axis ? 40 : 4,
    x: { ...runTime(), axis: axis ? "bottom" : null },
    y: { padding: 0.2 },
    marks: [
      Plot.barX(rows, { x1: "from", x2: "to", y: column, fill, stroke: fill, title, tip: true }),
    ],
  });
}

function timelines(rows: Row[]): Part {
  const facts = distinct(rows, "fact");
  const margin = marginFor(distinct(rows, "value"));
  return facts.map((fact) => [
    tag("h4", fact),
    lanes(where(rows, { fact }), "value", margin, fact === facts.at(-1)),
  ]);
}

function story(rows: Row[]): Part {
  const lines = rows.map((row) => [
    tag("dt", clock(Number(row.from))),
    tag("dd", row.story as string),
  ]);
  return tag("dl.story", lines);
}

function figures(): Row[] {
  const truths = withoutLead("rates")
    .filter((row) => row.count === 1 && row.topic !== "end feeling")
    .map(({ topic, figure }) => ({ topic, figure, value: "yes" }));
  const numbers = withoutLead("means").map(({ topic, figure, mean }) => ({
    topic,
    figure,
    value: brief(mean),
  }));
  return [...truths, ...numbers];
}

/** Of a run that is too long for the page to have every moment. */
function wholeRun(): Part {
  if (!report.page.partial.includes("levels")) return null;
  const ranges = table("level_ranges").map((row): Row => ({
    ...row,
    setting: "",
    time: (Number(row.from) + Number(row.to)) / 2,
    low: row.least,
    high: row.most,
  }));
  ranges.sort((a, b) => Number(b.group === "feeling") - Number(a.group === "feeling"));
  return section(
    "Whole run",
    tag(
      "p.warning",
      `Story, Feelings and Timelines show only ${clock(report.page.from)} to ${clock(report.page.to)}, and hamlet report --tick N starts them elsewhere. The other sections and the CSV files cover all ${clock(report.seconds)}.`,
    ),
    panel("Levels", "The mean of each stretch, between its least and its most.", ranges, (rows) =>
      perCharacter(rows, levelCurves),
    ),
    sources("level_ranges"),
  );
}

export function runSections(): Part[] {
  const feelings = where(table("levels"), { group: "feeling" });
  const others = table("levels").filter((row) => row.group !== "feeling");
  const scenes = table("scenes").map((row): Row => ({
    ...row,
    scene: row.scene || "(no sub-scene)",
  }));
  return [
    wholeRun(),
    section(
      "Story",
      panel("In each one's own words", "", scenes, (rows) => perCharacter(rows, story)),
      panel(report.lead.figures.length > 0 ? "Other figures" : "How it ended", "", figures(), grid),
      report.lead.figures.length > 0 ? null : sources("rates", "means"),
      sources("deeds"),
    ),
    section(
      "Feelings",
      panel(
        "Feelings, with their causes",
        "A ring is an emotion event, on the line of whom it concerns: point at it to read it. The ticks below are the character's own deeds.",
        feelings,
        feelingPlots,
      ),
      panel("Emotion events", "Each is marked by whom it concerns.", table("events"), (rows) =>
        perCharacter(rows, eventPlot),
      ),
      panel(
        "Emotions and mood",
        `The ${MOST_LEVELS} strongest levels of each group.`,
        others,
        (rows) => perCharacter(rows, levelPlots),
      ),
      sources("levels", "events", "emotions"),
    ),
    section(
      "Timelines",
      panel("State, place and company", "", table("timelines"), (rows) =>
        perCharacter(rows, timelines),
      ),
      panel("Sub-scenes", "", scenes, (rows) =>
        perCharacter(rows, (own) => [
          lanes(own, "scene", marginFor(distinct(own, "scene")), true),
          grid(own, ["from", "to", "scene", "feeling_changes"]),
        ]),
      ),
      sources("timelines", "scenes"),
    ),
  ];
}
