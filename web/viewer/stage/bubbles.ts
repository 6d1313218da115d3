// The speech bubbles: only as many as can be read, the most important first.
import { TICKS_PER_SECOND } from "../model/data";
import { clamp } from "../model/numbers";
import { involves, type Entry } from "../model/story";
import { shortened, SMILEY } from "../model/text";
import type { Viewer } from "../model/viewer";
import type { Actor } from "./actors";
import type { Spot } from "./camera";
import { colourOf } from "./figures";
import { isDeed } from "./gestures";
import type { Glide } from "./glide";
import {
  ALARM,
  finish,
  font,
  INK,
  oval,
  PAPER,
  polygon,
  shade,
  stroke,
  write,
  type Box,
  type Pen,
} from "./paint";
import type { Room } from "./room";

export const BUBBLE_TICKS = 4 * TICKS_PER_SECOND;
/** A bubble that has found no room by this age would be gone before it was read. */
const LATEST_START_TICKS = TICKS_PER_SECOND;
const MOST_LINES = 4;
/** Of the canvas, for each bubble. */
const PIXELS_A_BUBBLE = { few: 55_000, crowd: 120_000 };
/** What a place is worth to the bubble that has it, in pixels of distance. */
const STAYING = 90;
/** What being shown already adds to a bubble's importance. */
const SHOWN = 1.5;
/** The importance of whatever concerns the selected character or the player. */
const CHOSEN = 4;

const REPEATED_SMILEY = new RegExp(`${SMILEY.source}(?: \\1)+`, "g");
const ANSWERS: Partial<Record<Entry["kind"], string>> = { accepted: "✓ Yes!", rejected: "✗ No." };
const TINTS = { kind: "#ffe3ec", hostile: "#ffd9d2", plain: PAPER, proposal: "#fff1bf" };

interface Bubble {
  entry: Entry;
  head: Spot;
  box: Box;
  lines: string[];
  lettering: string;
  edge: string;
  opacity: number;
}

/** What the picture is of. `size` is a body's height, and `pixels` that of the letters. */
interface Setting {
  actors: Map<string, Actor>;
  time: number;
  size: number;
  pixels: number;
  crowded: boolean;
}

const keyOf = (entry: Entry): string => `${entry.tick} ${isDeed(entry)} ${entry.from}`;
const isNarrated = (entry: Entry): boolean => isDeed(entry) || entry.kind === "proposal";

function wrap(pen: Pen, text: string, width: number): string[] {
  const lines = [""];
  for (const word of shortened(text.replace(REPEATED_SMILEY, "$1"), 160).match(/\S{1,18}/gu) ??
    []) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && pen.measureText(longer).width > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  if (lines.length > MOST_LINES) lines[MOST_LINES - 1] += "…";
  return lines.slice(0, MOST_LINES);
}

/** At 0, a crowd does not show it. */
export function importanceOf(entry: Entry, { selected, player, vocabulary }: Viewer): number {
  const chosen = involves(entry, selected) || involves(entry, player) ? CHOSEN : 0;
  if (entry.tone === "hostile" || entry.lostBy.length > 0) return chosen + 4;
  if (vocabulary.isFiller(entry.subject)) return chosen;
  if (isDeed(entry)) return chosen + (entry.to.length > 0 ? 3 : 1.2);
  return chosen + (entry.kind === "talk" ? 1 : 1.4);
}

export class Bubbles {
  private placed: Bubble[] = [];
  private pixels = 12;
  /** Where each was in the last picture, from its speaker's head. Unset after a jump in time. */
  private offsets?: Map<string, Spot>;
  /** Those that had to give way, and so do not come back. */
  private dropped = new Set<string>();

  constructor(
    private readonly pen: Pen,
    private readonly glide: Glide,
    private readonly viewer: Viewer,
  ) {}

  forget(): void {
    this.offsets = undefined;
    this.dropped.clear();
  }

  place(entries: Entry[], room: Room, setting: Setting): void {
    const area = room.width * room.height;
    const most = clamp(Math.round(area / PIXELS_A_BUBBLE[setting.crowded ? "crowd" : "few"]), 2, 8);
    const wanted = this.ranked(entries, setting).slice(0, most);
    const before = this.offsets ?? new Map<string, Spot>();
    const offsets = new Map<string, Spot>();
    const isOld = (entry: Entry): number => Number(before.has(keyOf(entry)));
    this.pixels = setting.pixels;
    this.placed = [];
    for (const entry of wanted.sort((a, b) => isOld(b) - isOld(a))) {
      const { head, figure } = setting.actors.get(entry.from)!;
      const { lines, lettering, ...size } = this.wordsOf(entry, entries, setting.crowded);
      const [key, last] = [keyOf(entry), before.get(keyOf(entry))];
      const choices = [...room.around(head, setting.size * 0.56 + 4, size)];
      if (last) {
        const cost = Math.hypot(last.x + size.width / 2, last.y + size.height / 2) - size.width / 2;
        choices.unshift([
          room.inView({ ...size, x: head.x + last.x, y: head.y + last.y }),
          cost - STAYING,
        ]);
      }
      const box = room.best(choices);
      if (!box) continue;
      room.closed.push({
        x: box.x - 2,
        y: box.y - 2,
        width: box.width + 4,
        height: box.height + 4,
      });
      offsets.set(key, { x: box.x - head.x, y: box.y - head.y });
      const { x, y } = this.glide.towards(`bubble ${key}`, offsets.get(key)!);
      const age = setting.time - entry.tick + 1;
      const fading = clamp(Math.min(age * 2, (BUBBLE_TICKS + 0.5 - age) / 1.5), 0, 1);
      this.placed.push({
        entry,
        head,
        lines,
        lettering,
        box: room.inView({ ...size, x: head.x + x, y: head.y + y }),
        edge: entry.lostBy.length > 0 ? ALARM : shade(colourOf(figure), -0.15),
        // A still picture is there to be read.
        opacity: this.viewer.playback.playing ? fading : 1,
      });
    }
    const gone = [...this.dropped, ...before.keys()].filter((key) => !offsets.has(key));
    this.dropped = new Set(entries.map(keyOf).filter((key) => gone.includes(key)));
    this.offsets = offsets;
  }

  /** From each bubble to its speaker. They are drawn before all words, so that they cross none. */
  drawThreads(size: number): void {
    const { pen } = this;
    for (const { entry, head, box, edge, opacity } of this.placed) {
      const x = clamp(head.x, box.x + 12, box.x + box.width - 12);
      const y = clamp(head.y, box.y + 6, box.y + box.height - 6);
      const length = Math.hypot(head.x - x, head.y - y) || 1;
      const [right, down] = [(head.x - x) / length, (head.y - y) / length];
      const tip = [head.x - right * size * 0.28, head.y - down * size * 0.28] as const;
      pen.globalAlpha = opacity;
      stroke(pen, edge, 1.5, x, y, ...tip);
      const tail = Math.min(20, length - size * 0.28);
      if (isNarrated(entry)) finish(oval(pen, ...tip, 2.5), edge);
      else
        finish(
          polygon(
            pen,
            x - down * 8,
            y + right * 8,
            x + down * 8,
            y - right * 8,
            x + right * tail,
            y + down * tail,
          ),
          edge,
        );
    }
    pen.globalAlpha = 1;
  }

  draw(): void {
    const { pen, pixels } = this;
    for (const { entry, box, lines, lettering, edge, opacity } of this.placed) {
      const lost = entry.lostBy.length > 0;
      pen.globalAlpha = opacity;
      pen.beginPath();
      pen.roundRect(box.x, box.y, box.width, box.height, isNarrated(entry) ? 5 : pixels * 0.8);
      finish(pen, TINTS[entry.kind === "proposal" ? "proposal" : entry.tone]);
      pen.setLineDash(lost ? [5, 4] : []);
      Object.assign(pen, { strokeStyle: edge, lineWidth: 1.6, font: lettering }).stroke();
      pen.setLineDash([]);
      lines.forEach((line, i) =>
        write(
          pen,
          line,
          box.x + box.width / 2,
          box.y + pixels * (0.98 + i * 1.25),
          lost ? ALARM : INK,
        ),
      );
    }
    pen.globalAlpha = 1;
  }

  /** Of each one's latest line and latest deed, those that may be shown, the most important first. */
  private ranked(entries: Entry[], { actors, time, crowded }: Setting): Entry[] {
    const latest = new Map<string, Entry>();
    for (const entry of entries) {
      const isAnswer = entry.kind in ANSWERS;
      const isTold = isNarrated(entry) || entry.kind === "talk" || (isAnswer && !crowded);
      if (isTold && actors.has(entry.from)) latest.set(`${isDeed(entry)} ${entry.from}`, entry);
    }
    const ranks = [...latest.values()].flatMap((entry): [Entry, number][] => {
      const importance = importanceOf(entry, this.viewer);
      if (crowded && importance === 0) return [];
      if (this.offsets?.has(keyOf(entry))) return [[entry, importance + SHOWN]];
      const isLate = this.offsets && time - entry.tick > LATEST_START_TICKS;
      return (crowded && isLate) || this.dropped.has(keyOf(entry)) ? [] : [[entry, importance]];
    });
    return ranks.sort((a, b) => b[1] - a[1] || b[0].tick - a[0].tick).map(([entry]) => entry);
  }

  /** In a crowd a bubble names its speaker, and a proposal's also holds the answer. */
  private wordsOf(
    entry: Entry,
    entries: Entry[],
    crowded: boolean,
  ): Pick<Bubble, "lines" | "lettering"> & Omit<Box, "x" | "y"> {
    const { pen, pixels } = this;
    const { kind, from, to, subject, text, sentence } = entry;
    const lettering = `${isNarrated(entry) ? "italic " : ""}${font(pixels, kind === "talk" ? 500 : 650)}`;
    pen.font = lettering;
    const named = kind === "talk" ? `${shortened(from, 20)}: ${text}` : sentence;
    const lines = wrap(pen, ANSWERS[kind] ?? (crowded ? named : text), pixels * 12);
    if (entry.lostBy.length > 0) {
      lines.push("✗ lost");
    } else if (crowded && kind === "proposal") {
      const answer = entries.find(
        (other) =>
          other.kind in ANSWERS &&
          other.tick >= entry.tick &&
          other.subject === subject &&
          to.includes(other.from) &&
          other.to.includes(from),
      );
      // The line is there from the start, so that the bubble keeps its size.
      lines.push(answer ? ANSWERS[answer.kind]! : "…");
    }
    const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + pixels * 1.3;
    return { lines, lettering, width, height: pixels * (lines.length * 1.25 + 0.65) };
  }
}
