// What a figure's reports mean, where the papers give them a meaning.
import type { Figure } from "./scene";

export type Glyph =
  "heart" | "sun" | "drop" | "bolt" | "triangle" | "cross" | "flower" | "square" | "dot";

export interface Flare {
  emotion: string;
  /** A CSS colour. */
  colour: string;
  /** Tells the emotions apart without colour. */
  glyph: Glyph;
  size: number;
}

export const TRAITS = [
  "openness",
  "conscientiousness",
  "extraversion",
  "agreeableness",
  "neuroticism",
];

/** The colours are those of Bída (2009), table 2. */
export const FLARES = new Map<string, [colour: string, glyph: Glyph]>([
  ["anger", ["red", "bolt"]],
  ["fear", ["darkgreen", "triangle"]],
  ["joy", ["yellow", "sun"]],
  ["distress", ["blue", "drop"]],
  ["love", ["pink", "heart"]],
  ["hate", ["black", "cross"]],
  ["liking", ["violet", "flower"]],
  ["disliking", ["brown", "square"]],
]);

const PLEASANT =
  "joy love liking hope pride admiration gratitude gratification satisfaction relief happy_for gloating";
const ANGRY = "anger hate reproach resentment disliking";
const AFRAID = "fear fears_confirmed";
const SAD = "distress disappointment shame remorse pity";

export type Face = "calm" | "glad" | "sad" | "angry" | "afraid";

const FACES = new Map(
  Object.entries({ glad: PLEASANT, angry: ANGRY, afraid: AFRAID, sad: SAD }).flatMap(
    ([face, emotions]) => emotions.split(" ").map((emotion) => [emotion, face as Face]),
  ),
);

export const faceOf = (emotion = ""): Face => FACES.get(emotion) ?? "calm";

export function flareFor(emotion: string, size: number): Flare {
  const [colour, glyph] = FLARES.get(emotion) ?? ["white", "dot"];
  return { emotion, colour, glyph, size };
}

/** Strongest first. */
export function emotionsOf(figure: Figure): [string, number][] {
  return [...(figure.levels.get("emotion") ?? [])].sort((a, b) => b[1] - a[1]);
}

/** The flare that it reports; if it reports none, that of its strongest emotion. */
export function flareOf(figure: Figure): Flare | undefined {
  const colour = figure.notes.get("flare.colour");
  let flare: Flare;
  if (typeof colour === "string") {
    const [emotion] = [...FLARES].find(([, look]) => look[0] === colour) ??
      emotionsOf(figure).find(([name]) => !FLARES.has(name)) ?? [""];
    flare = { ...flareFor(emotion, Number(figure.notes.get("flare.size") ?? 0.5)), colour };
  } else {
    flare = flareFor(...(emotionsOf(figure)[0] ?? ["", 0]));
  }
  return flare.size > 0.02 ? { ...flare, size: Math.min(flare.size, 1) } : undefined;
}

/** ALMA's words for a point of pleasure, arousal and dominance. */
export function moodName([pleasure, arousal, dominance]: number[]): string {
  const length = Math.hypot(pleasure, arousal, dominance);
  if (length < 0.005) return "neutral";
  const octants = "exuberant relaxed hostile disdainful dependent docile anxious bored".split(" ");
  const octant =
    octants[4 * Number(dominance < 0) + 2 * Number(pleasure < 0) + Number(arousal < 0)];
  return `${length <= 0.5 ? "slightly" : length <= 1 ? "moderately" : "fully"} ${octant}`;
}

/** What a character has learned to do in one situation. */
export interface Habits {
  situation: string;
  trials: number;
  preferences: Map<string, number>;
}

/** From a line such as "read 5 play 9". */
export function pairsOf(words: string[]): [string, number][] {
  return words
    .flatMap((word, i): [string, number][] => (i % 2 ? [[words[i - 1], Number(word)]] : []))
    .filter(([, value]) => Number.isFinite(value));
}

/** From the notes `learned.when.*`, the commonest situation first. */
export function habitsOf(figure: Figure): Habits[] {
  const prefix = "learned.when.";
  return [...figure.notes]
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, line]) => {
      const [trials, ...rest] = String(line).split(" ");
      return {
        situation: name.slice(prefix.length),
        trials: Number(trials) || 0,
        preferences: new Map(pairsOf(rest)),
      };
    })
    .sort((a, b) => b.trials - a.trials);
}

/** What each variable of an outcome counts for, once that is fixed. */
export function weightsOf(figure: Figure): [string, number][] {
  return pairsOf(String(figure.notes.get("learned.weights") ?? "").split(" "));
}
