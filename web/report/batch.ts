// The sections on many runs.
import * as Plot from "@observablehq/plot";
import { withoutLead, brief, distinct, ranked, report, table, where, type Row } from "./data";
import { means, rates, totals } from "./figures";
import {
  BLUE,
  THIRD,
  bars,
  boxPlot,
  castColours,
  cellPlot,
  fitted,
  matrix,
  otherColours,
  pageWidth,
  plot,
  timeAxis,
} from "./plots";
import {
  characterPanel,
  command,
  folded,
  grid,
  panel,
  perSetting,
  picker,
  section,
  sources,
  tag,
  type Part,
} from "./widgets";

const MOST_CURVES = 7;
const MOST_SETTINGS_OVER_TIME = 8;
const GROUPS_TOLD = 5;
const BOX_KEY =
  "A box holds half of the values, with a bar at the median and a dot at the mean. Rings are the outliers beyond the whiskers.";

/** How often two end feelings hold together; the diagonal has each alone. */
function jointFeelings(rows: Row[]): Part {
  const relation = (who: Row[string], whom: Row[string]) => `${who} to ${whom}`;
  const domain = [...new Set(rows.map((row) => relation(row.who, row.whom)))];
  const bands = new Map(table("bands").map((row) => [`${row.band} (${row.feeling})`, row.band]));
  const draw = (first: string, second: string) => {
    const cells = where(rows, { band: bands.get(first) ?? "", and_band: bands.get(second) ?? "" });
    const placed = cells.map((row) => ({
      ...row,
      first: relation(row.who, row.whom),
      second: relation(row.and_who, row.and_whom),
    }));
    return cellPlot(placed, {
      lines: domain,
      columns: domain,
      y: "first",
      x: "second",
      text: (row) => `${brief(row.percent)}%`,
      title: (row) => `${row.first}\n${row.second}\n${row.count} of ${row.runs} runs`,
      shade: (row) => Number(row.percent) / 100,
    });
  };
  const names = [...bands.keys()];
  return picker("Rows", names, (first) =>
    picker("Columns", names, (second) => draw(first, second)),
  );
}

/** With one setting, a group's levels share a plot. With more, each level compares them. */
export function levelCurves(rows: Row[]): Part {
  const end = rows.reduce((latest, row) => Math.max(latest, Number(row.time)), 1);
  const draw = (own: Row[], by: string, color: Plot.ScaleOptions, label: string, width: number) =>
    plot({
      width,
      height: width > 400 ? 260 : 190,
      marginTop: 24,
      marginBottom: 38,
      x: timeAxis(0, end, width),
      y: { label, grid: true, nice: true, zero: true },
      color,
      marks: [
        Plot.areaY(own, { x: "time", y1: "low", y2: "high", z: by, fill: by, fillOpacity: 0.15 }),
        Plot.line(own, { x: "time", y: "mean", stroke: by, tip: true }),
      ],
    });
  return picker("Levels", distinct(rows, "group"), (group) => {
    const all = where(rows, { group });
    const names = ranked(all, "name", "mean").slice(0, MOST_CURVES);
    const settings = distinct(rows, "setting");
    if (settings.length === 1) {
      const color =
        group === "feeling" ? castColours(names) : { ...otherColours(names), legend: true };
      const strongest = all.filter((row) => names.includes(String(row.name)));
      return draw(strongest, "name", color, group, pageWidth());
    }
    const color = otherColours(settings);
    const small = (name: string) =>
      tag(
        "div",
        tag("h4", name),
        draw(where(all, { name }), "setting", color, group, fitted(THIRD)),
      );
    return [Plot.legend({ color }), tag("div.multiples", names.map(small))];
  });
}

/** A panel of box plots, under which the values beyond their whiskers are listed. */
function boxes(title: string, note: string, name: string, column: string, label: string): Part {
  const draw = (rows: Row[]) => {
    const { who, setting } = rows[0];
    const outliers = where(table("box_outliers"), { table: name, who, setting });
    const all = rows.reduce((sum, row) => sum + Number(row.beyond_whiskers), 0);
    const count =
      outliers.length < all ? `the furthest ${outliers.length}; box_outliers.csv has all` : all;
    const list = () =>
      picker("Box", distinct(outliers, "subject").sort(), (subject) =>
        grid(where(outliers, { subject }), ["whom", "value", "seed", "time", "command"]),
      );
    return [
      boxPlot(rows, outliers, column, label),
      outliers.length > 0 ? folded(`Outliers, with their commands (${count})`, list) : null,
    ];
  };
  return characterPanel(title, note, name, (rows) => perSetting(rows, draw));
}

function storyGroups(rows: Row[]): Part {
  const told = rows.slice(0, GROUPS_TOLD).map((row) => {
    const steps = String(row.story).split(" > ").filter(Boolean);
    return tag(
      "div.group",
      tag("h4", `Group ${row.group}: ${row.runs} runs, ${row.distinct} distinct`),
      tag("ol.steps", steps.length > 0 ? steps.map((step) => tag("li", step)) : "Nothing happens."),
      command(row.example),
    );
  });
  const sizes = plot({
    height: 170,
    marginTop: 24,
    marginBottom: 38,
    x: {
      label: "group",
      type: "band",
      ...(rows.length > pageWidth() / 30 && { ticks: [1, rows.length] }),
    },
    y: { label: "runs", grid: true },
    marks: [Plot.barY(rows, { x: "group", y: "runs", fill: BLUE })],
  });
  return [grid(where(table("story_counts"), { who: rows[0].who })), sizes, told];
}

function pairs(rows: Row[]): Part {
  const sorted = rows.toSorted(
    (a, b) =>
      Number(Boolean(b.suspicion)) - Number(Boolean(a.suspicion)) ||
      Number(b.count) - Number(a.count),
  );
  return grid(sorted, ["first", "second", "count", "runs", "suspicion", "example"]);
}

export function batchSections(): Part[] {
  return [
    section(
      "Endings",
      rates("ending", report.lead.figures.length > 0 ? "Other endings" : "Endings", ""),
      rates("outcome", "Outcomes that are true or false", ""),
      means("outcome", "Outcomes that are numbers", "", false),
      means(
        "reported",
        "Figures that the agents report",
        "Each as it last stood. A running total that was never reported is 0.",
        false,
      ),
      rates("key point", "Key points", ""),
      panel(
        "Outcomes that tell runs apart",
        "How many different values each has.",
        withoutLead("distinct_outcomes"),
        grid,
      ),
      report.lead.figures.length > 0 ? null : sources("rates", "means"),
    ),
    section(
      "Feelings",
      means("end feeling", "Mean feeling at the end", "", true),
      rates("end feeling", "End feelings", ""),
      panel(
        "End feelings together",
        "Runs in which the row's feeling and the column's both hold.",
        table("end_feelings"),
        (rows) => perSetting(rows, jointFeelings),
      ),
      rates("conflict", "Conflicts and recoveries", ""),
      characterPanel(
        "Over time",
        `The mean of the runs that last so long, for the ${MOST_CURVES} strongest levels${report.settings.length > MOST_SETTINGS_OVER_TIME ? ` under the first ${MOST_SETTINGS_OVER_TIME} settings` : ""}.`,
        "levels_over_time",
        levelCurves,
      ),
      characterPanel("Emotions elicited", "", "emotions", (rows) =>
        totals(rows, "emotion", "times a run"),
      ),
      boxes(
        "Change of feeling by event",
        BOX_KEY,
        "event_feeling_changes",
        "event",
        "change in the second after the event",
      ),
      sources("end_feelings", "levels_over_time", "emotions", "event_feeling_changes"),
    ),
    section(
      "Sub-scenes",
      characterPanel("How often each occurs", "", "scene_counts", (rows) =>
        bars(rows, "scene", "count", "times"),
      ),
      report.settings.length > 1
        ? characterPanel("Time in each, under each setting", "", "scene_times", (rows) =>
            totals(rows, "scene", "seconds a run"),
          )
        : null,
      boxes("Durations", BOX_KEY, "scene_durations", "scene", "seconds"),
      boxes(
        "Change of feeling by sub-scene",
        "",
        "scene_feeling_changes",
        "scene",
        "change from start to end",
      ),
      boxes("Feeling at the end of a sub-scene", "", "scene_end_feelings", "scene", "feeling"),
      characterPanel("Actions in sub-scenes", "", "scene_actions", (rows) =>
        matrix(rows, "scene", "action"),
      ),
      characterPanel(
        "Sub-scene pairs",
        "The suspicious ones come first, and then the commonest.",
        "scene_pairs",
        pairs,
      ),
      panel(
        "Gaps with no sub-scene",
        "Seconds a run.",
        table("gaps").filter((row) => row.most !== 0),
        (rows) => grid(rows, ["who", "setting", "mean", "median", "most"]),
      ),
      sources("scene_counts", "scene_durations", "scene_feeling_changes", "scene_end_feelings"),
      sources("scene_times", "scene_actions", "scene_pairs", "gaps"),
    ),
    section(
      "Stories",
      characterPanel(
        "Similar stories",
        "A character's story is its series of sub-scenes, and the plot is the series of everyone's deeds. They are grouped by edit distance, and the largest groups are told by their first member.",
        "story_groups",
        storyGroups,
      ),
      sources("story_counts", "story_groups", "stories"),
    ),
  ];
}
