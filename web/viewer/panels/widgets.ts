// The small things that several panels show.
import { button, svg } from "../../common/dom";
import { flareFor } from "../model/mind";
import type { Playback } from "../model/playback";
import type { Marker } from "../model/story";
import { clock } from "../model/text";
import { SHAPES, type Shape } from "../stage/paint";

export const MARKER_LOOKS: Record<Marker, [Shape, colour: string, plural: string]> = {
  proposal: ["diamond", "#f2c14e", "proposals"],
  conflict: ["triangle", "#ff7a66", "conflicts"],
  lost: ["cross", "#c3bfd0", "lost"],
  cue: ["flag", "#6cc5f0", "cues"],
  print: ["dot", "#8fd9a8", "prints"],
};

function shapeIcon(shape: Shape, fill: string): SVGElement {
  return svg(
    "svg",
    { class: "glyph", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": "true" },
    svg("path", { d: SHAPES[shape], fill }),
  );
}

export function emotionIcon(emotion: string): SVGElement {
  const { glyph, colour } = flareFor(emotion, 1);
  return shapeIcon(glyph, colour);
}

export function markerIcon(marker: Marker): SVGElement {
  const [shape, colour] = MARKER_LOOKS[marker];
  return shapeIcon(shape, colour);
}

/** A time, which takes the playhead there. */
export function timeButton(playback: Playback, tick: number): HTMLButtonElement {
  return button(clock(tick), () => playback.stopAt(tick), {
    class: "when",
    title: `Go to tick ${tick}`,
  });
}
