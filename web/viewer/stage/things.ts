// Items and the rules' marks. Each shape is a few SVG paths that stand on the origin, in a square of 100.
import { lookOf } from "../model/looks";
import { pictureOf } from "../model/pictures";
import { drawPicture, font, INK, PAPER, pick, shade, SHAPES, type Pen, type Shape } from "./paint";

/** A colour, or how much lighter than the thing's own. */
type Paint = string | number;

interface Part {
  path: Path2D;
  fill?: Paint;
  stroke?: Paint;
  width?: number;
}

type Thing = [usualColour: string, ...Part[]];

const outlined = (path: string, fill: Paint = 0): Part => ({
  path: new Path2D(path),
  fill,
  stroke: INK,
});
const patch = (path: string, fill: Paint): Part => ({ path: new Path2D(path), fill });
const line = (path: string, stroke: Paint, width: number): Part => ({
  path: new Path2D(path),
  stroke,
  width,
});
const disc = (x: number, y: number, across: number, down = across): string =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

function symbol(shape: Shape, radius: number, y = -35, fill: Paint = 0): Part {
  const path = new Path2D();
  path.addPath(new Path2D(SHAPES[shape]), new DOMMatrix([radius, 0, 0, radius, 0, y]));
  return { path, fill, stroke: INK };
}

const GOLD = "#f2c744";
const LEAF = "#3f7d45";
const RED = "#d62246";
const WOOD = "#b5793a";
const SHINE = "#ffffffaa";

/** engine/loader/looks.cpp has the same names. */
const THINGS = new Map<string, Thing>(
  Object.entries({
    ball: ["#56b4e9", outlined(disc(0, -32, 31)), line("M-28-22Q0-14 27-44", 0.6, 7)],
    berry: [
      "#8e44ad",
      patch("M0-44Q2-70 26-68 24-46 0-44z", LEAF),
      ...[disc(-14, -36, 15), disc(14, -34, 15), disc(-1, -14, 15)].map((one) => outlined(one)),
      patch(disc(-18, -41, 4) + disc(10, -39, 4) + disc(-5, -19, 4), SHINE),
    ],
    block: [
      "#e0654a",
      outlined("M-30-48 0-34V4L-30-10z"),
      outlined("M30-48 0-34V4L30-10z", -0.2),
      outlined("M-30-48 0-62 30-48 0-34z", 0.4),
    ],
    bomb: [
      "#44414f",
      line("M14-58Q20-76 34-70", WOOD, 6),
      outlined("M1-60 9-68 25-56 19-46z", 0.4),
      outlined(disc(0, -28, 29)),
      patch(disc(-11, -38, 7), SHINE),
    ],
    book: [
      "#3b78c2",
      outlined("M-26-68H27V0H-26z"),
      outlined("M-20-11H27V0H-20z", PAPER),
      line("M-9-51H15M-9-39H15", GOLD, 5),
    ],
    burst: ["#ffd21f", symbol("burst", 66)],
    chest: [
      WOOD,
      outlined("M-62-36H62V16H-62z", -0.15),
      outlined("M-62-36Q-62-76-32-76H32Q62-76 62-36z"),
      line("M-42-70V13M42-70V13", GOLD, 7),
      outlined("M-9-44H9V-22H-9z", GOLD),
    ],
    coin: [GOLD, outlined(disc(0, -28, 26)), line(`${disc(0, -28, 16)}M0-35V-21`, -0.3, 4)],
    crate: [
      "#c79f70",
      outlined("M-34-64H34V4H-34z"),
      line("M-26-56H26V-4H-26zl52 52m0-52-52 52", -0.4, 5),
    ],
    cross: [RED, symbol("cross", 36)],
    crown: [
      GOLD,
      outlined("M-30-4-38-54-17-32 0-62 17-32 38-54 30-4z"),
      patch(disc(0, -20, 6), RED),
    ],
    cup: [
      GOLD,
      outlined("M-27-64H27Q27-28 6-24V-10L20 0H-20L-6-10V-24Q-27-28-27-64z"),
      line("M-15-55Q-14-40-7-35", SHINE, 5),
    ],
    diamond: [
      "#3cc6d8",
      outlined("M-18-60H18L34-40 0 0-34-40z"),
      patch("M-16-57H16L29-41H-29z", 0.5),
      line("M-31-40H31M-8-58-13-40 0-4 13-40 8-58", -0.35, 2.5),
    ],
    dot: [RED, symbol("dot", 38)],
    flag: [RED, line("M-18 0V-100", INK, 6), outlined("M-18-100 44-96 28-78 44-58H-18z")],
    flame: ["#ff8a1f", symbol("flame", 38)],
    flower: [
      "#e58fd0",
      line("M0 0V-60", LEAF, 9),
      patch("M0-10 14-36 30-38 20-16z", LEAF),
      symbol("flower", 32, -72),
      patch(disc(0, -72, 9), "#ffd84d"),
    ],
    fruit: [
      RED,
      line("M0-55 12-76", LEAF, 10),
      outlined(disc(0, -32, 31)),
      patch(disc(-10, -43, 8), SHINE),
    ],
    key: [
      GOLD,
      outlined("M-10-36H44V-12H33V-25H26V-14H16V-25H-10z"),
      outlined(disc(-24, -30, 19)),
      outlined(disc(-26, -30, 6), PAPER),
    ],
    lamp: ["#ffd84d", line("M0-40V-4M-16-2H16", INK, 7), outlined("M-16-76H16L30-38H-30z")],
    letter: [
      PAPER,
      outlined("M-36-52H36V-4H-36z"),
      line("M-36-52 0-24 36-52", INK, 3),
      patch(disc(0, -25, 7), RED),
    ],
    melon: [
      "#7cc05a",
      outlined(disc(0, -30, 42, 31)),
      line("M-37-30H37M-35-37Q0-60 35-37M-35-23Q0 0 35-23", -0.4, 5),
    ],
    nugget: [
      GOLD,
      outlined("M-36-12-30-40-6-56 22-50 38-22 24 0-20 2z"),
      patch("M-24-37-5-50 14-45-4-30z", 0.6),
      patch("M6-20 33-22 22-4-10-3z", -0.2),
    ],
    plate: [WOOD, outlined("M-34-50H34V0H-34z"), patch(disc(0, -25, 14, 10), 0.45)],
    pumpkin: [
      "#f08a24",
      line("M0-60Q0-76 10-80", LEAF, 10),
      outlined(disc(-18, -30, 29, 33), -0.08),
      outlined(disc(18, -30, 29, 33), -0.08),
      outlined(disc(0, -30, 20, 34)),
    ],
    rope: [
      "#d8b074",
      ...[-18, -29, -40].flatMap((y) => [
        line(disc(0, y, 28, 14), INK, 13),
        line(disc(0, y, 28, 14), 0, 7),
      ]),
      line("M22-28Q40-18 36 2", INK, 13),
      line("M22-28Q40-18 36 2", 0, 7),
    ],
    sign: [
      "#1e9e4a",
      outlined("M-42-66H42V-4H-42z"),
      line("M2-53H-26V-17H2M-10-35H28M16-47 28-35 16-23", PAPER, 7),
    ],
    square: [RED, symbol("square", 38)],
    sword: [
      "#d5dbe3",
      outlined("M-20-28 24-76 40-80 37-64-10-18z"),
      line("M-16-22-31-6", WOOD, 10),
      outlined("M-33-34-27-40 3-12-3-6z", GOLD),
    ],
    table: [
      WOOD,
      outlined("M-42-20H-31V14H-42zM31-20H42V14H31z", -0.25),
      outlined("M-42-56H42L52-24V-14H-52V-24z", 0.2),
    ],
  } satisfies Record<string, Thing>),
);

/** For an item and a mark that have no shape. Each bears the first letter of its kind. */
const SACK = [
  outlined("M-12-58-20-76H20L12-58Q38-40 34-14 32 2 0 2-32 2-34-14-38-40-12-58z"),
  line("M-14-58H14", INK, 6),
];
const PIN = [outlined("M0 8C-12-12-30-24-30-44a30 30 0 0 1 60 0C30-24 12-12 0 8z")];
const PLAIN_COLOURS = ["#e3bd7d", "#a9cbe8", "#e8a9b8", "#a9d8b4", "#c9b8ea", "#f2d06b"];

type Table = "items" | "marks";

/** The one that the world gives it, or else one that a word of its kind names, as in `red_keys`. */
export function shapeOf(table: Table, kind: string): string | undefined {
  const words = kind.toLowerCase().split(/[^a-z]+/);
  const singulars = words.map((word) => word.replace(/ies$/, "y").replace(/s$/, ""));
  return (
    lookOf(table, kind)?.shape ?? [...singulars, ...words].findLast((word) => THINGS.has(word))
  );
}

/** Whether it looks like what it is, so that it needs no label. */
export const hasLikeness = (kind: string): boolean =>
  shapeOf("items", kind) !== undefined || pictureOf(lookOf("items", kind)) !== undefined;

export const colourOfThing = (table: Table, kind: string): string =>
  lookOf(table, kind)?.colour ??
  THINGS.get(shapeOf(table, kind) ?? "")?.[0] ??
  pick(PLAIN_COLOURS, kind);

function drawParts(pen: Pen, parts: Part[], colour: string): void {
  const mixed = (paint: Paint): string =>
    typeof paint === "number" ? shade(colour, paint) : paint;
  for (const { path, fill, stroke, width = 4.5 } of parts) {
    if (fill !== undefined) Object.assign(pen, { fillStyle: mixed(fill) }).fill(path);
    if (stroke !== undefined)
      Object.assign(pen, { strokeStyle: mixed(stroke), lineWidth: width }).stroke(path);
  }
}

/** It stands on the point, and is about `size` pixels tall. */
export function drawThing(
  pen: Pen,
  table: Table,
  kind: string,
  x: number,
  y: number,
  size: number,
): void {
  const picture = pictureOf(lookOf(table, kind));
  if (picture) return drawPicture(pen, picture, x, y + size * 0.1, size * 0.85);
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 100, size / 100);
  const thing = THINGS.get(shapeOf(table, kind) ?? "");
  const [, ...parts] = thing ?? ["", ...(table === "items" ? SACK : PIN)];
  drawParts(pen, parts, colourOfThing(table, kind));
  if (!thing) {
    Object.assign(pen, {
      font: font(40, 800),
      fillStyle: INK,
      textAlign: "center",
      textBaseline: "middle",
    });
    // A mirrored pen, as in a left hand, must not mirror the letter.
    pen.scale(Math.sign(pen.getTransform().a) || 1, 1);
    pen.fillText([...kind][0]?.toUpperCase() ?? "", 0, table === "items" ? -24 : -42);
  }
  pen.restore();
}
