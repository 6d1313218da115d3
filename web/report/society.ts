// The sections on clusters of behaviour, and on ties between characters.
import * as Plot from "@observablehq/plot";
import { clock } from "../common/time";
import { brief, distinct, report, table, where, type Row } from "./data";
import { MEAN, compare, means } from "./figures";
import {
  HALF,
  INK,
  NEUTRAL,
  fitted,
  isNarrow,
  otherColours,
  pageWidth,
  plot,
  rowPlot,
  sideTexts,
  timeAxis,
} from "./plots";
import { grid, panel, perSetting, section, sources, tag, type Part } from "./widgets";

const MIXED = "mixed";
const MOST_PERIODS = 8;
const MOST_SETTINGS_OVER_TIME = 10;
const FIGURES_KEY =
  "The silhouette says how distinct the clusters are, from 0 to 1. Stability is the adjusted Rand index against the period before: 1 for the same grouping, and 0 for chance.";

/** A deed has the colour of the kind of character that mostly does it. */
function kindColours(): Plot.ScaleOptions {
  const deeds = distinct(where(table("means"), { topic: "kind" }), "figure").filter(
    (kind) => kind !== MIXED,
  );
  const scale = Plot.scale({ color: otherColours(deeds) });
  const range = [...deeds.map((deed) => scale.apply(deed) as string), NEUTRAL];
  return { type: "ordinal", domain: [...deeds, MIXED], range };
}

/** A batch holds the first run of each setting. */
function perRun(rows: Row[], draw: (own: Row[]) => Part): Part {
  return perSetting(rows, (own) => [
    report.batch ? tag("p.note", `The first run, with seed ${own[0].seed}.`) : null,
    draw(own),
  ]);
}

/** A row for each character of the last period, the largest cluster first. */
function lastMembers(rows: Row[]): Row[] {
  const last = where(rows, { to: rows.at(-1)?.to ?? null });
  const members = new Map(last.map((row) => [row.who, row]));
  return [...members.values()].sort((a, b) => Number(a.cluster) - Number(b.cluster));
}

function behaviour(all: Row[]): Part {
  const ends = distinct(all, "to").map(Number);
  const stride = Math.ceil(ends.length / (isNarrow() ? 2 : MOST_PERIODS));
  const shown = ends.filter((_, i) => (ends.length - 1 - i) % stride === 0);
  const rows = all.filter((row) => shown.includes(Number(row.to)));
  const members = lastMembers(all);
  const domain = distinct([...members, ...all], "who");
  const color = kindColours();
  const title = (row: Row) =>
    `${row.who}, cluster ${row.cluster}\n${row.deed} ${brief(row.percent)}%`;
  const texts = sideTexts(members, { fx: "to", y: "who" }, (row) => `${row.cluster}: ${row.kind}`);
  return rowPlot(domain, 18, {
    marginRight: texts.marginRight,
    marginTop: 26,
    marginBottom: 38,
    x: { label: "% of its deeds", domain: [0, 100], ticks: [0, 50] },
    y: { padding: 0.15, grid: false },
    fx: { label: null, tickFormat: (to: number) => `to ${clock(to)}`, padding: 0.06 },
    color: { ...color, legend: true },
    marks: [
      Plot.barX(rows, { fx: "to", y: "who", x: "percent", fill: "deed", title, tip: true }),
      texts.mark,
    ],
  });
}

function kinds(all: Row[]): Part {
  const rows = all.filter((row) => Number(row.mean) > 0);
  const domain = distinct(all, "setting");
  const color = kindColours();
  const stack = { y: "setting", x: "mean", z: "figure" };
  return rowPlot(domain, 26, {
    marginTop: 4,
    marginBottom: 38,
    x: { label: "% of characters", domain: [0, 100] },
    y: { padding: 0.15, grid: false },
    color: { ...color, legend: true },
    marks: [
      Plot.barX(rows, {
        ...stack,
        fill: "figure",
        title: (row: Row) => `${row.figure} ${brief(row.mean)}%`,
        tip: true,
      }),
      Plot.text(
        rows,
        Plot.stackX({
          ...stack,
          fill: "white",
          text: (row: Row) =>
            Number(row.mean) < (isNarrow() ? 8 : 3) ? "" : Number(row.mean).toFixed(0),
        }),
      ),
    ],
  });
}

function overTime(all: Row[]): Part {
  const settings = distinct(all, "setting").slice(0, MOST_SETTINGS_OVER_TIME);
  const color = otherColours(settings);
  const small = (figure: string) => {
    const rows = where(all, { figure }).filter((row) => settings.includes(String(row.setting)));
    const banded = settings.length < 4 ? rows.filter((row) => Number(row.runs) >= 3) : [];
    const chart = plot({
      width: fitted(HALF),
      height: 180,
      marginTop: 10,
      marginBottom: 38,
      x: timeAxis(0, report.seconds, fitted(HALF)),
      y: { label: null, grid: true, nice: true, zero: true },
      color,
      marks: [
        Plot.areaY(banded, {
          x: "time",
          y1: "low",
          y2: "high",
          z: "setting",
          fill: "setting",
          fillOpacity: 0.15,
        }),
        Plot.line(rows, {
          x: "time",
          y: "mean",
          z: "setting",
          stroke: "setting",
          marker: "dot",
          tip: true,
        }),
      ],
    });
    return tag("div", tag("h4", figure), chart);
  };
  return [
    settings.length > 1 ? Plot.legend({ color }) : null,
    tag("div.multiples", distinct(all, "figure").map(small)),
  ];
}

export function clusterSection(): Part {
  const ofTopic = (topic: string) => where(table("means"), { topic });
  return section(
    "Clusters",
    panel(
      "What each one does",
      "In each period, the characters are clustered by the shares of their deeds. On the right is each one's last cluster, named after the deed that makes up half of it or more.",
      table("cluster_members"),
      (rows) => perRun(rows, behaviour),
    ),
    report.batch
      ? panel("In the last period", FIGURES_KEY, ofTopic("clusters"), (rows) =>
          compare(rows, MEAN, false),
        )
      : null,
    panel(
      "Kinds of character",
      "In the last period. A kind that takes most of the bar is a skew.",
      ofTopic("kind"),
      kinds,
    ),
    panel(
      "Over time",
      report.batch ? "Each point is at the end of its period." : FIGURES_KEY,
      table("clusters_over_time"),
      overTime,
    ),
    sources("cluster_members", "clusters_over_time"),
  );
}

/** The characters stand in a ring, cluster by cluster. */
function graph(ties: Row[]): Part {
  const members = lastMembers(where(table("cluster_members"), { setting: ties[0].setting }));
  const names = [...new Set([...distinct(members, "who"), ...report.characters])];
  const spot = (name: Row[string], radius = 1) => {
    const angle = (2 * Math.PI * names.indexOf(String(name))) / names.length;
    return [radius * Math.sin(angle), radius * Math.cos(angle)];
  };
  const nodes = names.map((who) => ({ who, kind: where(members, { who })[0]?.kind ?? MIXED }));
  // Each is bent towards the centre, so that one between neighbours runs over nobody.
  const curves = ties.flatMap((row, tie) => {
    const [from, to] = [spot(row.who), spot(row.whom)];
    const middle = from.map((value, i) => 0.35 * (value + to[i]));
    const end = row.way === "both" ? to : spot(row.whom, 0.93);
    const title = `${row.who} and ${row.whom}, since ${clock(Number(row.time))}`;
    return [from, middle, end].map(([x, y]) => ({ x, y, tie, title }));
  });
  const at = (radius: number) => ({
    x: (row: Row) => spot(row.who, radius)[0],
    y: (row: Row) => spot(row.who, radius)[1],
  });
  const axis = { domain: [-1.3, 1.3], axis: null };
  const side = Math.min(520, pageWidth());
  return plot({
    width: side,
    height: side,
    margin: 0,
    x: axis,
    y: axis,
    color: { ...kindColours(), legend: members.length > 0 },
    marks: [
      Plot.line(curves, {
        x: "x",
        y: "y",
        z: "tie",
        title: "title",
        curve: "basis",
        stroke: INK,
        strokeOpacity: 0.35,
        strokeWidth: 1.2,
        markerEnd: ties[0].way === "both" ? "none" : "arrow",
      }),
      Plot.dot(nodes, { ...at(1), r: 9, fill: "kind", stroke: "white" }),
      Plot.text(nodes, { ...at(1.15), text: "who" }),
    ],
  });
}

export function tieSection(): Part {
  const all = table("ties");
  const counts = where(table("means"), { topic: "ties" });
  return section(
    "Ties",
    distinct(all, "tie").map((tie) =>
      panel(`The ${tie} graph`, "As it stands at the end.", where(all, { tie }), (rows) =>
        perRun(rows, graph),
      ),
    ),
    report.batch
      ? means("ties", "How many", "At the end.", false)
      : panel(
          "How many",
          "",
          counts.map(({ figure, mean }) => ({ figure, count: mean })),
          grid,
        ),
    sources("ties"),
  );
}
