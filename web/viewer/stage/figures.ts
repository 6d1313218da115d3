// Bodies and things, drawn about their feet at the origin, with a body 1 tall.
import { lookOf, looksIn, type Shown } from "../model/looks";
import type { Face } from "../model/mind";
import { pictureOf, type Picture } from "../model/pictures";
import type { Figure } from "../model/scene";
import {
  drawPicture,
  finish,
  INK,
  oval,
  PAPER,
  polygon,
  shade,
  stroke,
  TURN,
  type Pen,
} from "./paint";

/** The first seven are Okabe and Ito's, which stay apart for the colour-blind. */
const CLOTHES = [
  "#0072b2",
  "#d55e00",
  "#cc79a7",
  "#009e73",
  "#e69f00",
  "#56b4e9",
  "#6b5ca5",
  "#8c6d31",
  "#52616b",
];
const SKINS = ["#c08a5e", "#dba67c", "#f8d9bd", "#f0c5a0"];
const HAIR = ["#4a3226", "#e0b354", "#b5502a", "#2c2a33", "#85603f", "#a9a4ad"];
const LINE = 0.022;
export const HEAD_HEIGHT = 0.74;

export interface Posture {
  /** Where it faces on the screen: 0 is right, and a quarter turn is towards the viewer. */
  heading: number;
  /** The swing of a walk, from -1 to 1. */
  stride: number;
  face: Face;
  /** Forwards, in radians. */
  lean?: number;
  crouch?: number;
  /** How far each limb is raised forwards, in radians. */
  arm?: number;
  otherArm?: number;
  leg?: number;
  talks?: boolean;
}

export function colourOf(figure: Pick<Figure, "id" | "shown">): string {
  const own = figure.shown.get("colour");
  if (typeof own === "string" && /^#[0-9a-f]{6}$/i.test(own)) return own;
  return CLOTHES[(figure.id - 1) % CLOTHES.length];
}

/** For a plot's lines: each figure's own colour, or a spare one if that is taken or there is no figure. */
export function distinctColours(figures: (Figure | undefined)[]): string[] {
  const own = figures.map((figure) => figure && colourOf(figure).toLowerCase());
  const spare = CLOTHES.filter((colour) => !own.includes(colour));
  return own.map((colour, i) =>
    colour && own.indexOf(colour) === i ? colour : (spare.shift() ?? INK),
  );
}

export const isAnimal = ({ shown }: Figure): boolean =>
  String(shown.get("species") ?? "human").toLowerCase() !== "human";

const showing =
  ({ shown }: Figure) =>
  ([name, value]: [string, unknown]): boolean =>
    String(shown.get(name)).toLowerCase() === String(value);

const has = (figure: Figure, feature: "dress" | "crest"): boolean =>
  Object.entries(lookOf("bodies", feature) ?? {}).some(showing(figure));

/** Of the world's images for bodies, the one that fits it and asks for the most. */
function pictureOfBody(figure: Figure): Picture | undefined {
  const asks = (look: { shows?: Shown }): [string, unknown][] => Object.entries(look.shows ?? {});
  const fitting = (looksIn("bodies") as { image?: string; shows?: Shown }[]).filter(
    (look) => pictureOf(look) && asks(look).every(showing(figure)),
  );
  return pictureOf(fitting.sort((a, b) => asks(b).length - asks(a).length)[0]);
}

/** On a head of radius 1 at the origin. `turn` is from 0, full face, to 1, in profile. */
export function drawFace(pen: Pen, face: Face, turn = 0, talks = false): void {
  const x = turn * 0.36;
  for (const side of [-1, 1]) {
    const eye = x + side * (0.36 - 0.08 * turn);
    if (face === "glad") finish(oval(pen, eye + side * 0.17, 0.4, 0.17, 0.11), "#f0808066");
    if (face === "afraid") finish(oval(pen, eye, 0.08, 0.2), PAPER);
    finish(oval(pen, eye, 0.08, 0.1, face === "afraid" ? 0.1 : 0.14), INK);
    const slope = { calm: 0, glad: 0, angry: 1, sad: -1, afraid: -1 }[face] * 0.09;
    if (slope)
      stroke(pen, INK, 0.09, eye - side * 0.17, -0.2 + slope, eye + side * 0.15, -0.2 - slope);
  }
  if (talks || face === "afraid") return finish(oval(pen, x, 0.55, 0.15, 0.14), "#7a2f35");
  const curve = { calm: 0.08, glad: 0.3, sad: -0.24, angry: -0.15 }[face];
  pen.beginPath();
  pen.moveTo(x - 0.22, 0.54 - curve / 3);
  pen.quadraticCurveTo(x, 0.54 + curve, x + 0.22, 0.54 - curve / 3);
  pen.strokeStyle = INK;
  pen.lineWidth = 0.09;
  pen.stroke();
}

function limb(
  pen: Pen,
  colour: string,
  x: number,
  y: number,
  length: number,
  angle: number,
  end: string,
): void {
  const [u, v] = [x + Math.sin(angle) * length, y + Math.cos(angle) * length];
  stroke(pen, INK, 0.075 + 2 * LINE, x, y, u, v);
  stroke(pen, colour, 0.075, x, y, u, v);
  finish(oval(pen, u, v, 0.05, 0.045), end, LINE);
}

function drawHead(pen: Pen, figure: Figure, posture: Posture, skin: string, dress: boolean): void {
  const hair = HAIR[(figure.id - 1) % HAIR.length];
  const style = figure.id % 3;
  const turn = Math.abs(Math.cos(posture.heading));
  const line = LINE / 0.23;
  pen.translate(0, -HEAD_HEIGHT);
  pen.scale(0.23, 0.23);
  if (dress && style === 0) {
    for (const side of [-1, 1]) finish(oval(pen, side * 0.95, -0.62, 0.42), hair, line);
  } else if (dress) {
    pen.beginPath();
    pen.roundRect(-1.14, -0.9, 2.28, style === 2 ? 2.25 : 1.7, [1, 1, 0.4, 0.4]);
    finish(pen, hair, line);
  }
  const away = Math.sin(posture.heading) < -0.6;
  finish(oval(pen, 0, 0, 1), away ? hair : skin, line);
  if (away) return;
  const parting = turn * 0.35 + (style - 1) * 0.25;
  pen.beginPath();
  pen.arc(0, 0, 1.05, Math.PI - 0.25 - turn * 0.2, TURN + 0.15 - turn * 0.3);
  pen.quadraticCurveTo(0.6, -0.2, parting, dress ? -0.62 : -0.45);
  pen.quadraticCurveTo(-0.4, dress ? -0.15 : -0.4, -0.7 + turn * 0.15, -0.15);
  pen.closePath();
  finish(pen, hair, line);
  drawFace(pen, posture.face, turn, posture.talks);
}

function drawPerson(pen: Pen, figure: Figure, posture: Posture): void {
  const colour = colourOf(figure);
  const skin = SKINS[figure.id % SKINS.length];
  const dress = has(figure, "dress");
  const swing = posture.stride * 0.55;
  const trousers = dress ? skin : "#4b4a5c";
  limb(pen, trousers, -0.065, -0.23, 0.19, -swing, INK);
  limb(pen, trousers, 0.065, -0.23, 0.19, posture.leg ?? swing, INK);
  pen.translate(0, -0.2 + (posture.crouch ?? 0) * 0.12 - Math.abs(posture.stride) * 0.025);
  pen.rotate(posture.lean ?? 0);
  pen.translate(0, 0.2);
  limb(pen, shade(colour, -0.15), -0.12, -0.47, 0.2, posture.otherArm ?? swing - 0.35, skin);
  if (dress) {
    polygon(pen, -0.1, -0.55, 0.1, -0.55, 0.2, -0.17, -0.2, -0.17);
  } else {
    pen.beginPath();
    pen.roundRect(-0.145, -0.56, 0.29, 0.36, [0.1, 0.1, 0.04, 0.04]);
  }
  finish(pen, colour, LINE);
  pen.save();
  drawHead(pen, figure, posture, skin, dress);
  pen.restore();
  limb(pen, colour, 0.12, -0.47, posture.arm ? 0.26 : 0.2, posture.arm ?? 0.35 - swing, skin);
}

function drawAnimal(pen: Pen, figure: Figure, posture: Posture): void {
  const colour = shade(colourOf(figure), 0.25);
  for (const side of [-1, 1]) {
    finish(oval(pen, side * (0.11 + posture.stride * 0.05), -0.03, 0.08, 0.045), "#e69f00", LINE);
  }
  pen.translate((posture.lean ?? 0) * 0.5, -Math.abs(posture.stride) * 0.07);
  pen.rotate(posture.lean ?? 0);
  finish(polygon(pen, -0.18, -0.14, -0.42, -0.36, -0.2, -0.32), shade(colour, -0.2), LINE);
  if (has(figure, "crest")) {
    for (const [x, tip] of [
      [-0.13, 0.66],
      [0.1, 0.68],
      [-0.02, 0.76],
    ])
      finish(polygon(pen, x - 0.08, -0.45, x * 1.5 - 0.04, -tip, x + 0.08, -0.45), "#cc79a7", LINE);
  } else {
    for (const x of [-0.17, 0.17])
      finish(oval(pen, x, -0.52, 0.08, 0.11), shade(colour, -0.2), LINE);
  }
  finish(oval(pen, 0, -0.29, 0.26, 0.25), colour, LINE);
  if (Math.sin(posture.heading) < -0.6) return;
  pen.translate(0, -0.33);
  pen.scale(0.21, 0.21);
  drawFace(pen, posture.face, Math.abs(Math.cos(posture.heading)), posture.talks);
}

export function drawBody(pen: Pen, figure: Figure, posture: Posture): void {
  pen.save();
  if (Math.cos(posture.heading) < -0.01) pen.scale(-1, 1);
  const picture = pictureOfBody(figure);
  if (picture) {
    pen.rotate((posture.lean ?? 0) + posture.stride * 0.08);
    drawPicture(pen, picture, 0, 0.04, 1);
  } else {
    (isAnimal(figure) ? drawAnimal : drawPerson)(pen, figure, posture);
  }
  pen.restore();
}

/** Head and shoulders, for the panels. */
export function portrait(figure: Figure, face: Face, pixels: number): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.className = "portrait";
  canvas.width = canvas.height = pixels * 2;
  canvas.style.cssText = `width:${pixels}px;height:${pixels}px;background:${shade(colourOf(figure), 0.75)}`;
  const pen = canvas.getContext("2d")!;
  pen.lineCap = pen.lineJoin = "round";
  const picture = pictureOfBody(figure);
  if (picture) {
    drawPicture(pen, picture, pixels, pixels * 1.85, pixels * 1.7);
    return canvas;
  }
  pen.setTransform(
    pixels * 2.7,
    0,
    0,
    pixels * 2.7,
    pixels,
    pixels * (isAnimal(figure) ? 2.1 : 2.95),
  );
  drawBody(pen, figure, { heading: Math.PI / 2, stride: 0, face });
  return canvas;
}
