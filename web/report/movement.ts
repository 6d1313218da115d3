import * as Plot from "@observablehq/plot";
import { brief, distinct, report, table, namesIn, where, type Row } from "./data";
import { HALF, INK, colourOf, fitted, plot } from "./plots";
import { panel, perSetting, picker, section, sources, tag, type Part } from "./widgets";

const EVERYONE = "(everyone)";
/** More characters than this are a crowd, which is shown as a whole first. */
const MOST_SHOWN_SINGLY = 6;
const LETTER = 5.5;
const BOX = { x1: "x1", y1: "y1", x2: "x2", y2: "y2" };

/** The places whose names fit without covering an earlier one's. `scale` is pixels a cell. */
function placesWithRoom(all: Row[], scale: number, across: number): Row[] {
  const length = (row: Row) => String(row.name).length * LETTER;
  // A name at the right edge moves inside.
  const places = all.map((row): Row => ({
    ...row,
    x1: Math.min(Number(row.x1), across - length(row) / scale),
  }));
  const left = (row: Row) => Number(row.x1) * scale;
  const right = (row: Row) => left(row) + length(row);
  const collide = (a: Row, b: Row) =>
    Math.abs(Number(a.y1) - Number(b.y1)) * scale < 2 * LETTER &&
    left(a) < right(b) &&
    left(b) < right(a);
  const kept: Row[] = [];
  for (const place of places) if (!kept.some((other) => collide(place, other))) kept.push(place);
  return kept;
}

/** One layer from above. Names would hide a coloured one's squares, so it goes without. */
function chart(layer: number, marks: Plot.Markish, color?: Plot.ScaleOptions): Element {
  const [bounds] = where(table("map"), { kind: "bounds" });
  const [across, down] = [Number(bounds.x2), Number(bounds.y2)];
  const scale = fitted(HALF) / Math.max(across, down);
  const places = where(table("map"), { kind: "place", layer });
  return plot({
    width: Math.floor(across * scale),
    height: down * scale,
    margin: 0,
    x: { domain: [0, across], axis: null },
    y: { domain: [down, 0], axis: null },
    color,
    marks: [
      Plot.rect(where(table("map"), { kind: "wall", layer }), {
        ...BOX,
        fill: "#d5d9de",
        shapeRendering: "crispEdges",
      }),
      Plot.rect(places, { ...BOX, stroke: INK, strokeOpacity: 0.25, strokeDasharray: "2 2" }),
      marks,
      Plot.text(color ? [] : placesWithRoom(places, scale, across), {
        x: "x1",
        y: "y1",
        text: "name",
        fontSize: LETTER * 1.7,
        textAnchor: "start",
        lineAnchor: "top",
        dx: 1,
        dy: 1,
      }),
      Plot.frame({ strokeOpacity: 0.3 }),
    ],
  });
}

function trails({ who, setting }: Row, layer: number): Element {
  const steps = where(table("trails"), who === EVERYONE ? { setting } : { who, setting });
  const stroke = (row: Row) => colourOf(String(row.who));
  const trailOf = (row: Row) => `${row.who} ${row.seed}`;
  const starts = steps.filter((row, i) => i === 0 || trailOf(row) !== trailOf(steps[i - 1]));
  // A step on another layer breaks the line.
  const x = (row: Row) => (row.layer === layer ? row.x : NaN);
  return chart(layer, [
    Plot.line(steps, {
      x,
      y: "y",
      z: trailOf,
      stroke,
      strokeOpacity: distinct(starts, "seed").length > 1 ? 0.25 : 0.7,
    }),
    Plot.dot(where(starts, { layer }), {
      x: "x",
      y: "y",
      r: 4,
      fill: stroke,
      stroke: "white",
      title: "who",
    }),
  ]);
}

/** The time that all the characters spent on each square. */
function summed(squares: Row[]): Row[] {
  const sums = new Map<string, Row>();
  for (const row of squares) {
    const key = [row.setting, row.layer, row.x, row.y].join(" ");
    const seconds = Number(sums.get(key)?.seconds_a_run ?? 0) + Number(row.seconds_a_run);
    sums.set(key, { ...row, who: EVERYONE, seconds_a_run: seconds });
  }
  return [...sums.values()];
}

function heat(squares: Row[], layer: number): Element {
  const far = (axis: string) => (row: Row) => Number(row[axis]) + Number(row.size);
  const mark = Plot.rect(where(squares, { layer }), {
    x1: "x",
    y1: "y",
    x2: far("x"),
    y2: far("y"),
    fill: "seconds_a_run",
    shapeRendering: "crispEdges",
    title: (row: Row) => `${brief(row.seconds_a_run)} s`,
  });
  const label = report.batch ? "seconds a run" : "seconds";
  const times = squares.map((row) => Number(row.seconds_a_run));
  const least = times.reduce((a, b) => Math.min(a, b));
  const most = times.reduce((a, b) => Math.max(a, b), 2 * least);
  // Evenly spaced along the scale, so that no two labels meet.
  const ticks = [least, least * (most / least) ** (1 / 3), least * (most / least) ** (2 / 3), most];
  return chart(layer, mark, {
    type: "log",
    domain: [least, most],
    scheme: "YlOrRd",
    // Its palest yellow would not show on the page.
    range: [0.15, 1],
    legend: true,
    label,
    ticks,
    tickFormat: (seconds: number) => String(Number(seconds.toPrecision(2))),
    marginLeft: 16,
    marginRight: 16,
  } as Plot.ScaleOptions);
}

export function movementSection(): Part {
  const note = report.batch
    ? "The trails of the first runs, which start at the dots, and the time spent on each square in a run, on average."
    : "Each trail, which starts at a dot and has at most 4,500 steps, and the time spent on each square.";
  const draw = (squares: Row[]) => {
    const layers = distinct(squares, "layer").map(Number).sort();
    return layers.map((layer) => [
      layers.length > 1 || layer > 0 ? tag("h4", `Layer ${layer}`) : null,
      tag("div.maps", trails(squares[0], layer), heat(squares, layer)),
    ]);
  };
  const choose = (rows: Row[]) => {
    const choices = namesIn(rows);
    if (choices.length > MOST_SHOWN_SINGLY) choices.unshift(EVERYONE);
    else if (choices.length > 1) choices.push(EVERYONE);
    return picker("Character", choices, (who) =>
      perSetting(who === EVERYONE ? summed(rows) : where(rows, { who }), draw),
    );
  };
  return section(
    "Movement",
    panel("Trails and heat maps", note, table("heat"), choose),
    sources("trails", "heat", "map"),
  );
}
