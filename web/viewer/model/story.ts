// The narrator's sentences, with what became of each: what the chat log, the timeline and the bubbles show.
import type { Frame, Item, Speech } from "./data";
import type { Scene } from "./scene";
import type { Tone, Vocabulary } from "./vocabulary";

export const MARKERS = ["proposal", "conflict", "lost", "cue", "print"] as const;
export type Marker = (typeof MARKERS)[number];

export interface Entry {
  tick: number;
  kind: Speech["kind"] | "item" | "presence" | "cue" | "failed" | "event" | "print";
  from: string;
  to: string[];
  /** The name of the action, proposal or event. */
  subject: string;
  sentence: string;
  /** What was said, or the sentence without the doer's name in front. */
  text: string;
  tone: Tone;
  /** Addressees who lost it. */
  lostBy: string[];
  /** Others who would have overheard it. */
  missedBy: string[];
  /** Addressees who were too far away. */
  unheardBy: string[];
  item?: Item;
  /** Where its frame has it. A print is not in the frame. */
  source?: [list: "speech" | "events", index: number];
}

export function markersOf(entry: Entry): Marker[] {
  const markers: Marker[] = [];
  if (entry.kind === "proposal") markers.push("proposal");
  if (entry.tone === "hostile") markers.push("conflict");
  if (entry.lostBy.length > 0) markers.push("lost");
  if (entry.kind === "cue" || entry.kind === "print") markers.push(entry.kind);
  return markers;
}

export const involves = (entry: Entry, name: string): boolean =>
  entry.from === name || entry.to.includes(name);

const EVENT_KINDS = new Map<string, Entry["kind"]>([
  ["join", "presence"],
  ["leave", "presence"],
  ["pick_up", "item"],
  ["drop", "item"],
  ["give", "item"],
  ["act", "action"],
  ["failed", "failed"],
  ["cue", "cue"],
  ["ending", "cue"],
  ["announce", "cue"],
  ["respawn", "cue"],
]);

/** The scene must have had the frame. `spoken` keeps speech by id, since a loss may come late. */
export function entriesOf(
  frame: Frame,
  scene: Scene,
  vocabulary: Vocabulary,
  spoken: Map<number, Entry>,
  printed: string[] = [],
): Entry[] {
  const entries: Entry[] = [];
  const add = (
    kind: Entry["kind"],
    from: string,
    to: string[],
    subject: string,
    sentence: string,
  ): Entry => {
    const text =
      from && sentence.startsWith(`${from} `) ? sentence.slice(from.length + 1) : sentence;
    const tone = kind === "action" ? vocabulary.tone(subject) : "plain";
    const fate = { lostBy: [], missedBy: [], unheardBy: [] };
    entries.push({ tick: frame.tick, kind, from, to, subject, sentence, text, tone, ...fate });
    return entries.at(-1)!;
  };

  for (const [index, event] of (frame.events ?? []).entries()) {
    const { kind, actor, target, detail, item, told } = event;
    if (kind === "print") add("print", "", [], kind, detail);
    // The map shows who has arrived where.
    if (!told || kind === "arrived" || kind === "print") continue;
    const [to, subject] = [target ? [target] : [], kind === "act" ? detail : kind];
    const entry = add(EVENT_KINDS.get(kind) ?? "event", actor, to, subject, told);
    entry.item = item;
    entry.source = ["events", index];
  }

  for (const [index, speech] of (frame.speech ?? []).entries()) {
    const to = (speech.to ?? []).map((name) => scene.find(name)?.name ?? name);
    const entry = add(speech.kind, speech.from, to, speech.subject, speech.told ?? "");
    entry.source = ["speech", index];
    if (speech.kind === "talk") entry.text = speech.body;
    // A character cannot tell who else has heard.
    if (!frame.seen)
      entry.unheardBy = to.filter((name) => !speech.heardBy.includes(scene.find(name)?.id ?? 0));
    // An action that reaches none of its addressees is not done, and so is no conflict.
    if (to.length > 0 && entry.unheardBy.length === to.length) entry.tone = "plain";
    spoken.set(speech.id, entry);
  }
  for (const line of printed) add("print", "", [], "print", line);
  for (const { message, receiver, addressed } of frame.losses ?? []) {
    const name = scene.figures.get(receiver)?.name ?? "";
    spoken.get(message)?.[addressed ? "lostBy" : "missedBy"].push(name);
  }
  return entries;
}
