import { line } from "./line";
import { TICKS_PER_SECOND } from "./data";
import { clamp } from "./numbers";
import type { FrameCache } from "./frame_cache";

/** The playhead. At the present of a live run, its buttons steer the world itself, if they may. */
export class Playback {
  /** In ticks. Between two whole numbers, bodies are on their way to the greater. */
  time = 0;
  /** Whether it keeps to the present. */
  live: boolean;
  /** Sends a line to the world. Null without the right to. */
  control: ((text: string) => void) | null = null;
  /** Whether the server of a live run can be reached. */
  connected = true;
  private running: boolean;
  /** Play was pressed in the past of a paused world, which is to go on when the playhead is back. */
  private resumesWorld = false;
  private lastReadable = 0;
  private ownSpeed = 1;
  private usualLag = 1;

  constructor(private readonly cache: FrameCache) {
    this.live = !cache.status.ended;
    this.running = !this.live;
  }

  get tick(): number {
    return Math.ceil(this.time);
  }

  get playing(): boolean {
    return this.live ? this.connected && !this.cache.status.paused : this.running;
  }

  get speed(): number {
    return this.live ? this.cache.status.speed : this.ownSpeed;
  }

  /** `loaded` tells whether the scene of the present tick is at hand. */
  advance(seconds: number, loaded: boolean): void {
    const { last, ended } = this.cache.status;
    if (this.live) {
      this.keepUp(seconds);
      if (ended && this.time === last) this.live = this.running = false;
    } else if (this.running && last > 0) {
      const stride = loaded ? seconds * TICKS_PER_SECOND * this.ownSpeed : 0;
      this.time = clamp(this.time + stride, this.cache.first, last);
      if (this.time === last) this.reachPresent();
    }
    if (!this.cache.status.paused || !this.running) this.resumesWorld = false;
    this.leaveGap();
  }

  toggle(): void {
    const { playing } = this;
    if (this.live && this.control) return this.control(playing ? "PAUSE" : "RESUME");
    const { last, ended } = this.cache.status;
    this.seek(!playing && ended && this.tick === last ? 1 : this.tick);
    this.running = !playing;
    this.resumesWorld = this.running;
  }

  step(ticks: number): void {
    const atPresent = !this.cache.status.ended && this.tick >= this.cache.status.last;
    if (ticks === 1 && this.control && (this.live || atPresent)) {
      this.goLive();
      return this.control("STEP");
    }
    this.stopAt(this.tick + ticks);
    const { last, paused, ended } = this.cache.status;
    if (paused && !ended && this.tick === last) this.goLive();
  }

  setSpeed(speed: number): void {
    if (this.live && this.control) return this.control(line("SPEED", { Value: speed }));
    this.seek(this.tick);
    this.ownSpeed = speed;
  }

  seek(tick: number): void {
    this.running = this.playing;
    this.live = false;
    this.time = Math.min(Math.max(tick, this.cache.first), this.cache.status.last);
  }

  stopAt(tick: number): void {
    this.seek(tick);
    this.running = false;
  }

  playFromStart(): void {
    this.seek(1);
    this.running = true;
  }

  goLive(): void {
    if (this.cache.status.ended) this.stopAt(this.cache.status.last);
    else this.live = true;
    this.resumesWorld = false;
  }

  private reachPresent(): void {
    if (this.resumesWorld && this.cache.status.paused) this.control?.("RESUME");
    this.goLive();
  }

  /** It never rests on a tick that cannot be read: it plays and steps over those. */
  private leaveGap(): void {
    const gap = this.cache.gapAt(this.tick);
    if (gap) {
      const [before, after] = [gap.first - 1, gap.last + 1];
      const stepsIn = this.lastReadable === before && this.tick === gap.first;
      const goesOn = this.running || stepsIn || before < 1;
      this.time = goesOn && after <= this.cache.status.last ? after : before;
    }
    this.lastReadable = this.tick;
  }

  /** Frames come unevenly, so it trails by about a tick and varies its pace only gently. */
  private keepUp(seconds: number): void {
    const { last, speed } = this.cache.status;
    const rate = TICKS_PER_SECOND * (speed || 1);
    if (last - this.time > Math.max(rate, 3)) this.time = last - 1;
    this.usualLag += (last - this.time - this.usualLag) * Math.min(seconds * 2, 1);
    const haste = clamp(this.usualLag / Math.max(0.8, rate / 10), 0.8, 1.5);
    this.time = Math.min(last, this.time + seconds * rate * haste);
  }
}
