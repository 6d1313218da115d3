// Small things that all drawing shares.
import type { Glyph } from "../model/mind";
import type { Picture } from "../model/pictures";

export type Pen = CanvasRenderingContext2D;

export const INK = "#2b2833";
export const PAPER = "#fffdf8";
export const BACKDROP = "#e9e2d2";
export const ALARM = "#b3261e";
export const TURN = 2 * Math.PI;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How many pixels of the others the box covers. */
export function sharedArea(box: Box, others: Box[]): number {
  let area = 0;
  for (const { x, y, width, height } of others) {
    const across = Math.min(box.x + box.width, x + width) - Math.max(box.x, x);
    const down = Math.min(box.y + box.height, y + height) - Math.max(box.y, y);
    if (across > 0 && down > 0) area += across * down;
  }
  return area;
}

export const font = (pixels: number, weight = 600): string =>
  `${weight} ${pixels}px Inter, system-ui, sans-serif`;

/** From 0 up to 1, and always the same for the same parts. */
export function noise(...parts: (number | string)[]): number {
  let hash = 0x9e3779b9;
  const mix = (value: number): void => {
    hash = Math.imul(hash ^ value, 0x85ebca6b);
    hash ^= hash >>> 13;
  };
  for (const part of parts) {
    if (typeof part === "number") mix(part);
    else for (let i = 0; i < part.length; i++) mix(part.charCodeAt(i));
  }
  mix(0x27d4eb2f);
  return (hash >>> 0) / 2 ** 32;
}

export const pick = <T>(choices: readonly T[], ...parts: (number | string)[]): T =>
  choices[Math.floor(noise(...parts) * choices.length)];

/** Mixes `#rrggbb` with white, or with black if the amount is negative. */
export function shade(colour: string, amount: number): string {
  const mixed = [1, 3, 5].map((at) => {
    const channel = parseInt(colour.slice(at, at + 2), 16);
    const moved = channel + (amount < 0 ? channel : 255 - channel) * amount;
    return Math.round(moved).toString(16).padStart(2, "0");
  });
  return `#${mixed.join("")}`;
}

/** Fills the present path, and outlines it if a width is given. */
export function finish(pen: Pen, fill: string | CanvasGradient, outline = 0): void {
  pen.fillStyle = fill;
  pen.fill();
  if (!outline) return;
  pen.strokeStyle = INK;
  pen.lineWidth = outline;
  pen.stroke();
}

export function oval(pen: Pen, x: number, y: number, width: number, height = width): Pen {
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, TURN);
  return pen;
}

export function polygon(pen: Pen, ...coordinates: number[]): Pen {
  pen.beginPath();
  for (let i = 0; i < coordinates.length; i += 2) pen.lineTo(coordinates[i], coordinates[i + 1]);
  pen.closePath();
  return pen;
}

export function stroke(pen: Pen, colour: string, width: number, ...coordinates: number[]): void {
  pen.beginPath();
  for (let i = 0; i < coordinates.length; i += 2) pen.lineTo(coordinates[i], coordinates[i + 1]);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

export function box(
  pen: Pen,
  colour: string,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

/** As large as fits in a square of that side, and standing on the point. */
export function drawPicture(
  pen: Pen,
  { canvas }: Picture,
  x: number,
  y: number,
  side: number,
): void {
  const scale = side / Math.max(canvas.width, canvas.height);
  const [width, height] = [canvas.width * scale, canvas.height * scale];
  pen.drawImage(canvas, x - width / 2, y - height, width, height);
}

/** Centred on the point. */
export function write(pen: Pen, text: string, x: number, y: number, colour: string): void {
  Object.assign(pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/** With a pale edge that lets it stand on any ground. */
export function label(pen: Pen, text: string, x: number, y: number, colour = INK): void {
  Object.assign(pen, {
    strokeStyle: "#fffdf8d9",
    lineWidth: 3.5,
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.strokeText(text, x, y);
  write(pen, text, x, y, colour);
}

function star(points: number, inner: number): string {
  const corners = Array.from({ length: 2 * points }, (_, i) => {
    const [angle, radius] = [(i * Math.PI) / points, i % 2 ? inner : 1.1];
    return `${(Math.sin(angle) * radius).toFixed(2)} ${(-Math.cos(angle) * radius).toFixed(2)}`;
  });
  return `M${corners.join("L")}z`;
}

export type Shape = Glyph | "sparkle" | "burst" | "cloud" | "diamond" | "flag" | "flame";

/** SVG paths, about the origin and about 1 in radius. */
export const SHAPES: Record<Shape, string> = {
  heart: "M0 .95C-1.7-.2-.7-1.4 0-.45.7-1.4 1.7-.2 0 .95z",
  sun: star(9, 0.72),
  drop: "M0-1.1C.4-.5.75-.1.75.3a.75.72 0 0 1-1.5 0C-.75-.1-.4-.5 0-1.1z",
  bolt: "M.45-1.15-.75.2h.62L-.45 1.15.75-.25H.13z",
  triangle: "M0-1 1 .8h-2z",
  cross: "M0-.38.6-1 1-.6.38 0 1 .6.6 1 0 .38-.6 1-1 .6-.38 0-1-.6-.6-1z",
  flower: "M-.42-.42a.46.46 0 1 1 .84 0 .46.46 0 1 1 0 .84.46.46 0 1 1-.84 0 .46.46 0 1 1 0-.84z",
  square: "M-.72-.72h1.44v1.44h-1.44z",
  dot: "M0-.75a.75.75 0 1 0 .001 0z",
  sparkle: star(4, 0.36),
  burst: star(8, 0.5),
  cloud: "M-.6.55a.42.42 0 0 1-.08-.83.6.6 0 0 1 1.16-.12.48.48 0 0 1 .1.95z",
  diamond: "M0-1.1.9 0 0 1.1-.9 0z",
  flag: "M-.8 1.1V-1H1L.5-.35 1 .3H-.45v.8z",
  flame: "M0-1.2C.2-.5.8-.3.8.3a.8.7 0 0 1-1.6 0c0-.3.15-.55.35-.7C-.2-.3-.1-.7 0-1.2z",
};

const paths = new Map(Object.entries(SHAPES).map(([name, path]) => [name, new Path2D(path)]));

export function drawShape(
  pen: Pen,
  shape: Shape,
  colour: string,
  x: number,
  y: number,
  radius: number,
  edge = INK,
): void {
  if (radius <= 0) return;
  pen.save();
  pen.translate(x, y);
  pen.scale(radius, radius);
  pen.fillStyle = colour;
  pen.strokeStyle = edge;
  pen.lineWidth = 0.16;
  pen.fill(paths.get(shape)!);
  pen.stroke(paths.get(shape)!);
  pen.restore();
}
