import { Refusal } from "../../common/access";
import { sleep } from "../../common/time";
import { isFromAnotherServer, type Connection } from "./connection";
import type {
  SegmentData,
  Frame,
  Introduction,
  KnownMind,
  Opening,
  Report,
  Status,
  TranscriptEntry,
} from "./data";
import { Scene } from "./scene";
import { entriesOf, markersOf, type Entry } from "./story";
import type { Vocabulary } from "./vocabulary";

/** Of JSON. Past it, the segments furthest from the playhead keep only their markers. */
const MOST_BYTES = 96 << 20;
const MOST_MARKERS_KEPT = 200;
/** So many segments up to the playhead are read first: what the log and the plots show. */
const LEAD_UP_SEGMENTS = 11;
const RETRY_MILLISECONDS = 1000;

interface Segment {
  first: number;
  last: number;
  bytes: number;
  entries: Entry[];
  marked: Entry[];
  /** `end` is the scene after its last frame. */
  loaded?: { opening: Opening; frames: Frame[]; end: Scene; spoken: Map<number, Entry> };
}

/** Ticks of a recording that cannot be read. */
export interface Gap {
  first: number;
  last: number;
  cause: string;
}

export interface DatedReport {
  tick: number;
  report: Omit<Report, "agent">;
}

/**
 * The session as far as the page holds it. It fetches what is asked for, then all the rest. A
 * character's own view has only the ticks that it was sent.
 */
export class FrameCache {
  status: Status;
  /** Goes up with each change, so that panels know when to draw. */
  version = 0;
  segmentsRead = 0;
  /** In order, and with readable ticks between them. */
  gaps: Gap[] = [];
  /** By name. */
  readonly minds = new Map<string, KnownMind>();
  private segments: Segment[] = [];
  private scene = new Scene();
  private playhead = 1;
  private wanted?: number;
  private fetching = false;
  private readonly printed = new Map<number, string[]>();

  constructor(
    private readonly connection: Connection,
    private readonly introduction: Introduction,
    private readonly vocabulary: Vocabulary,
  ) {
    this.status = introduction.recorded ?? {
      first: 1,
      last: 0,
      limit: 0,
      speed: 1,
      paused: false,
      ended: false,
      remark: "",
      outcome: [],
    };
    for (const mind of introduction.minds ?? []) this.minds.set(mind.name, mind);
    const prints = introduction.prints ?? [];
    const hasOneSeat = prints.every(([, seat]) => seat === prints[0][1]);
    for (const [tick, seat, text] of prints) {
      if (!this.printed.has(tick)) this.printed.set(tick, []);
      this.printed.get(tick)!.push(hasOneSeat ? text : `${seat}: ${text}`);
    }
  }

  /** The earliest tick that the server or the page still has. */
  get first(): number {
    return Math.min(this.status.first, this.segments.find((c) => c.loaded)?.first ?? Infinity);
  }

  /** The scene after the last tick that the page has, wherever the playhead is. */
  get latestScene(): Scene {
    return this.segments.at(-1)?.loaded?.end ?? this.scene;
  }

  gapAt(tick: number): Gap | undefined {
    return this.gaps.find(({ first, last }) => first <= tick && tick <= last);
  }

  setStatus(status: Status): void {
    this.status = status;
    this.segments = this.segments.filter((c) => c.loaded || c.last >= status.first);
    this.version++;
    void this.fetchMissing();
  }

  add(json: string): void {
    this.extend(JSON.parse(json) as SegmentData, json.length);
  }

  /** Takes the next frame of a character's own view. */
  addPerceived(json: string): void {
    const frame = JSON.parse(json) as Frame;
    for (const mind of frame.seen?.minds ?? []) this.minds.set(mind.name, mind);
    const before = this.segmentAt(frame.tick - 1)?.loaded;
    const fits = before && before.frames.length < this.introduction.segmentTicks;
    // After a gap, only what it knew of the map still holds.
    const afterGap = (): Opening => ({
      ...this.segments.at(-1)?.loaded?.end.asOpening(),
      tick: frame.tick - 1,
      figures: [],
      props: [],
    });
    const opening = fits ? undefined : (before?.end.asOpening() ?? afterGap());
    this.extend({ opening, frames: [frame] }, json.length);
  }

  private extend({ opening, frames }: SegmentData, bytes: number): void {
    if (frames.length === 0) return;
    let segment = this.segmentAt(opening ? opening.tick + 1 : frames[0].tick - 1);
    if (opening && !segment?.loaded) {
      this.segments = this.segments.filter((other) => other !== segment);
      segment = { first: opening.tick + 1, last: opening.tick, bytes: 0, entries: [], marked: [] };
      segment.loaded = { opening, frames: [], end: new Scene(opening), spoken: new Map() };
      this.segmentsRead++;
      this.segments.push(segment);
      this.segments.sort((a, b) => a.first - b.first);
    }
    if (!segment?.loaded) return;
    for (const frame of frames.filter(({ tick }) => tick > segment.last)) {
      segment.last = frame.tick;
      segment.loaded.frames.push(frame);
      segment.loaded.end.apply(frame);
      const { end, spoken } = segment.loaded;
      for (const entry of entriesOf(
        frame,
        end,
        this.vocabulary,
        spoken,
        this.printed.get(frame.tick),
      ))
        segment.entries.push(entry);
    }
    segment.marked = segment.entries.filter((entry) => markersOf(entry).length > 0);
    segment.bytes += bytes;
    this.version++;
    this.makeRoom();
  }

  /** The scene after that tick. While its segment is on the way, the scene shown before. */
  sceneAt(tick: number): Scene {
    this.playhead = tick;
    if (tick === this.scene.tick) return this.scene;
    const loaded = this.segmentAt(tick)?.loaded;
    if (!loaded) {
      if (this.introduction.ownView) this.scene = new Scene({ tick, figures: [], props: [] });
      this.want(tick);
      return this.scene;
    }
    const { opening, frames } = loaded;
    if (this.scene.tick <= opening.tick || this.scene.tick > tick) this.scene = new Scene(opening);
    while (this.scene.tick < tick) this.scene.apply(frames[this.scene.tick - opening.tick]);
    return this.scene;
  }

  /** Of a character's own view, in that tick's segment. */
  linesAt(tick: number): TranscriptEntry[] {
    return this.segmentAt(tick)?.loaded?.frames.flatMap(({ seen }) => seen?.lines ?? []) ?? [];
  }

  /** Where the segment of that tick begins. */
  startOf(tick: number): number {
    const length = this.introduction.segmentTicks;
    if (this.introduction.recorded) return tick - ((tick - 1) % length);
    return this.segmentAt(tick)?.first ?? tick;
  }

  /** From that tick back to the first. */
  *entriesBefore(tick: number): Generator<Entry> {
    for (let c = this.segments.length - 1; c >= 0; c--) {
      const { first, entries } = this.segments[c];
      if (first > tick) continue;
      for (let e = entries.length - 1; e >= 0; e--) if (entries[e].tick <= tick) yield entries[e];
    }
  }

  /** Those of the `span` ticks up to that one, in order. */
  recentEntries(tick: number, span: number): Entry[] {
    const entries: Entry[] = [];
    for (const entry of this.entriesBefore(tick)) {
      if (entry.tick <= tick - span) break;
      entries.push(entry);
    }
    return entries.reverse();
  }

  marked(): Entry[] {
    return this.segments.flatMap((segment) => segment.marked);
  }

  /** An agent's reports up to tick `to`, from a segment's opening at or before tick `from`. */
  reportsOf(name: string, from: number, to: number): DatedReport[] {
    const reports: DatedReport[] = [];
    for (const { first, last, bytes, loaded } of this.segments) {
      if (last < from || first > to) continue;
      if (!loaded && bytes < MOST_BYTES / 32) this.want(first);
      if (!loaded) continue;
      const figure = loaded.opening.figures.find((one) => one.present && one.name === name);
      let seat = figure?.id;
      if (figure && reports.length === 0) {
        reports.push({ tick: first - 1, report: { levels: figure.levels } });
      }
      for (const { tick, arrivals, seen, reports: minds } of loaded.frames.slice(
        0,
        to - first + 1,
      )) {
        if (seen) seat = seen.self.name === name ? seen.self.id : undefined;
        for (const arrival of arrivals ?? []) {
          if (arrival.name === name) seat = arrival.agent;
          else if (arrival.agent === seat) seat = undefined;
        }
        const report = minds?.find(({ agent }) => agent === seat);
        if (report) reports.push({ tick, report });
      }
    }
    return reports;
  }

  private segmentAt(tick: number): Segment | undefined {
    return this.segments.findLast(({ first, last }) => first <= tick && tick <= last);
  }

  private want(tick: number): void {
    this.wanted = tick;
    void this.fetchMissing();
  }

  private canFetch(tick: number): boolean {
    const { first, last } = this.status;
    if (this.introduction.ownView) return false;
    return tick >= first && tick <= last && !this.gapAt(tick);
  }

  private nextMissing(): number | undefined {
    const { wanted } = this;
    this.wanted = undefined;
    if (wanted && this.canFetch(wanted) && !this.segmentAt(wanted)?.loaded) return wanted;
    const { recorded, segmentTicks } = this.introduction;
    const leadUp = Array.from(
      { length: recorded ? LEAD_UP_SEGMENTS : 0 },
      (_, back) => this.startOf(this.playhead) - back * segmentTicks,
    );
    const following = [...this.segments, ...this.gaps].map(({ last }) => last + 1);
    const starts = [...leadUp, this.status.first, ...following];
    const held = new Set(this.segments.map(({ first }) => first));
    return starts.find((tick) => !held.has(tick) && this.canFetch(tick));
  }

  private async fetchMissing(): Promise<void> {
    if (this.fetching) return;
    this.fetching = true;
    for (let tick = this.nextMissing(); tick !== undefined; tick = this.nextMissing()) {
      const start = this.startOf(tick);
      // A damaged segment comes as far as it goes. Asked for a later tick, the server says why.
      const asked = this.introduction.recorded && !this.segmentAt(start)?.loaded ? start : tick;
      try {
        this.add(await this.connection.get(`segment?tick=${asked}`));
      } catch (error) {
        if (isFromAnotherServer(error)) return;
        if (this.introduction.recorded && error instanceof Refusal && error.status !== 503) {
          this.noteGap(start, error.message);
          continue;
        }
      }
      const segment = this.segmentAt(asked);
      if (!segment || (tick === this.playhead && !segment.loaded)) await sleep(RETRY_MILLISECONDS);
      else if (!segment.loaded) break;
    }
    this.fetching = false;
  }

  /** For what is missing of the recording's segment that starts there. */
  private noteGap(start: number, cause: string): void {
    const held = this.segmentAt(start);
    const first = held?.loaded ? held.last + 1 : start;
    const last = Math.min(start + this.introduction.segmentTicks - 1, this.status.last);
    const [before, after] = [this.gapAt(first - 1), this.gapAt(last + 1)];
    const gap = { first, cause, ...before, last: after?.last ?? last };
    this.gaps = [...this.gaps.filter((one) => one !== before && one !== after), gap];
    this.gaps.sort((a, b) => a.first - b.first);
    // The outcome belongs to an end that is out of reach now.
    if (gap.last >= this.status.last)
      this.status = { ...this.status, last: gap.first - 1, outcome: [] };
    this.version++;
  }

  private makeRoom(): void {
    const loaded = this.segments.filter((segment) => segment.loaded);
    let bytes = loaded.reduce((sum, segment) => sum + segment.bytes, 0);
    if (bytes <= MOST_BYTES) return;
    const distance = ({ first, last }: Segment): number =>
      Math.max(first - this.playhead, this.playhead - last);
    // The last one may still be growing.
    const spare = loaded.slice(0, -1).sort((a, b) => distance(a) - distance(b));
    while (bytes > MOST_BYTES && spare.length > 2) {
      const segment = spare.pop()!;
      bytes -= segment.bytes;
      segment.loaded = undefined;
      segment.entries = segment.marked = segment.marked.slice(0, MOST_MARKERS_KEPT);
    }
  }
}
