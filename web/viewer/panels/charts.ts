import * as Plot from "@observablehq/plot";
import { h, svg, type Child } from "../../common/dom";
import { TICKS_PER_SECOND } from "../model/data";
import { flareFor } from "../model/mind";
import { clamp } from "../model/numbers";
import { clock, shortened, signed, spaced } from "../model/text";
import { INK, PAPER, shade, TURN } from "../stage/paint";
import { emotionIcon } from "./widgets";

const WIDTH = 312;
const NAME_PIXELS = 11;
const MOST_WITH_ALL_ARROWS = 4;
const FOND = "#1a7f9c";
const AVERSE = "#c8481c";

/** If `least` is below 0, the bar grows either way from the middle. */
export function track(
  value: number,
  least: number,
  most: number,
  colour = value < 0 ? AVERSE : FOND,
): HTMLElement {
  const percent = (at: number): number => (100 * (clamp(at, least, most) - least)) / (most - least);
  const [from, to] = [percent(0), percent(value)].sort((a, b) => a - b);
  return h(
    "span",
    { class: least < 0 ? "track centred" : "track" },
    h("i", { style: `left:${from}%;width:${to - from}%;background:${colour}` }),
  );
}

/** A row for each value. */
export function bars(
  values: [string, number][],
  least: number,
  most: number,
  emotions = false,
): HTMLElement {
  const rows = values.map(([name, value]) =>
    h(
      "li",
      {},
      h("span", { class: "name", title: name }, emotions && emotionIcon(name), spaced(name)),
      track(value, least, most, emotions ? flareFor(name, 1).colour : undefined),
      h("span", { class: "number" }, least < 0 ? signed(value) : value.toFixed(most > 100 ? 0 : 2)),
    ),
  );
  return h("ul", { class: "bars" }, ...rows);
}

export interface Series {
  name: string;
  colour: string;
  points: [tick: number, value: number][];
}

/** Each line is named at its end, so that colour is not needed. The scale reaches at least `top`. */
export function overTime(series: Series[], from: number, to: number, top: number): Child {
  if (series.length === 0) return false;
  const values = series.flatMap(({ points }) => points.map(([, value]) => value));
  const [least, most] = [Math.min(0, ...values), Math.max(top, ...values)];
  const [height, marginTop, marginBottom] = [132, 8, 22];
  const range = [height - marginBottom, marginTop];
  const y = Plot.scale({ y: { type: "linear", domain: [least, most], nice: true, range } });
  const ends = series
    .map(({ name, colour, points }) => ({ name, colour, at: y.apply(points.at(-1)![1]) as number }))
    .sort((a, b) => a.at - b.at);
  // Each name is below the last, and leaves room for the rest.
  ends.forEach((end, i) => {
    const lowest = range[0] - (ends.length - 1 - i) * NAME_PIXELS;
    end.at = Math.min(Math.max(end.at, (ends[i - 1]?.at ?? -Infinity) + NAME_PIXELS), lowest);
  });
  const step =
    [5, 15, 30, 60, 120, 300]
      .map((seconds) => seconds * TICKS_PER_SECOND)
      .find((ticks) => (to - from) / ticks <= 5) ?? to;
  return Plot.plot({
    width: WIDTH,
    height,
    marginLeft: 28,
    marginRight: 72,
    marginTop,
    marginBottom,
    style: { fontFamily: "inherit", color: "#6b6675" },
    x: {
      domain: [from, Math.max(to, from + step)],
      ticks: [0, 1, 2, 3, 4, 5]
        .map((i) => (Math.ceil(from / step) + i) * step)
        .filter((tick) => tick <= to),
      tickFormat: clock,
      tickSize: 3,
    },
    y: { domain: y.domain, ticks: 4, grid: true, tickSize: 0 },
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.6 }),
      ...series.map(({ points, colour }) =>
        Plot.line([...points, [to, points.at(-1)![1]]], {
          curve: "step-after",
          stroke: colour,
          strokeWidth: 2,
        }),
      ),
      ...ends.map(({ name, colour, at }) =>
        Plot.text([[to, y.invert!(at)]], {
          text: () => spaced(shortened(name, 11)),
          fill: shade(colour, -0.25),
          textAnchor: "start",
          dx: 5,
          fontWeight: 650,
        }),
      ),
    ],
  });
}

export interface Relative {
  name: string;
  colour: string;
  feelings: [towards: string, value: number][];
}

/** An arrow for each feeling: thicker if stronger, and dashed if it is ill. */
export function relationships(cast: Relative[], selected: string): SVGElement {
  const height = cast.length > 2 ? 216 : 100;
  const spots = new Map(
    cast.map(({ name }, i) => {
      const angle =
        (i / cast.length) * TURN -
        (cast.length === 2 ? TURN / 2 : cast.length === 4 ? TURN * 0.375 : TURN / 4);
      const stretch = cast.length === 4 ? 1.3 : 1;
      return [
        name,
        [
          WIDTH / 2 + Math.cos(angle) * 88 * stretch,
          height / 2 + Math.sin(angle) * (height / 2 - 34) * stretch,
        ],
      ];
    }),
  );
  const [arrows, numbers]: SVGElement[][] = [[], []];
  for (const { name, feelings } of cast) {
    for (const [other, value] of feelings) {
      const [from, to] = [spots.get(name)!, spots.get(other)];
      if (!to || other === name || Math.abs(value) < 0.05) continue;
      const concerns = name === selected || other === selected;
      if (!concerns && cast.length > MOST_WITH_ALL_ARROWS) continue;
      const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const angle = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 360) / TURN;
      const colour = value < 0 ? AVERSE : FOND;
      const [end, width] = [length - 17, 1 + Math.min(Math.abs(value), 3.5)];
      const transform = `translate(${from}) rotate(${angle})`;
      arrows.push(
        svg(
          "g",
          { transform, opacity: concerns ? 1 : 0.5 },
          svg("title", {}, `${name} towards ${other}: ${signed(value)}`),
          svg("path", {
            d: `M16 -7H${end - 7}`,
            stroke: colour,
            "stroke-width": width,
            "stroke-dasharray": value < 0 && "5 3",
          }),
          svg("path", { d: `M${end} -7l-9 -5v10z`, fill: colour }),
        ),
      );
      const at = `${transform} translate(${length * (cast.length > MOST_WITH_ALL_ARROWS && name === selected ? 0.62 : 0.3)} -9) rotate(${-angle})`;
      numbers.push(
        svg("text", { transform: at, fill: shade(colour, -0.2), class: "value" }, signed(value, 1)),
      );
    }
  }
  const nodes = cast.flatMap(({ name, colour }) => {
    const [x, y] = spots.get(name)!;
    return [
      svg("circle", {
        cx: x,
        cy: y,
        r: 12,
        fill: colour,
        stroke: name === selected ? INK : PAPER,
        "stroke-width": 2.5,
      }),
      svg("text", { x, y: y + (y < height / 2 - 1 ? -22 : 23), fill: INK }, shortened(name, 12)),
    ];
  });
  return svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${height}`,
      role: "img",
      "aria-label": "Who feels what towards whom",
    },
    ...arrows,
    ...numbers,
    ...nodes,
  );
}
