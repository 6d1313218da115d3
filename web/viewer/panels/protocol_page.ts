import { Refusal } from "../../common/access";
import { h, redraw } from "../../common/dom";
import { sleep } from "../../common/time";
import type { TranscriptEntry } from "../model/data";
import type { Figure } from "../model/scene";
import type { Viewer } from "../model/viewer";

const TICKS_SHOWN = 4;
/** A live segment keeps growing, and the server simulates all of it again for each request. */
const LEAST_MILLISECONDS_APART = 700;

/** One seat's lines in one segment. `upTo` is the latest tick that asking again would not add. */
type Transcript = { entries: TranscriptEntry[]; error: string; upTo: number };

function lines(text: string, direction: "sent" | "received"): HTMLElement[] {
  return text
    .split("\r\n")
    .filter(Boolean)
    .map((line) => {
      const [type] = line.split(" ");
      return h("li", { class: direction }, h("b", {}, type), line.slice(type.length));
    });
}

/** The lines between the server and one agent, in the last few ticks. */
export class ProtocolPage {
  readonly element = h("div", { class: "protocol" });
  /** By address. The ticks that are shown may lie in two segments. */
  private readonly held = new Map<string, Transcript>();
  private busy = false;

  constructor(private readonly viewer: Viewer) {}

  update(figure: Figure): void {
    const { cache, scene } = this.viewer;
    const starts = new Map<number, number>();
    for (let tick = Math.max(scene.tick - TICKS_SHOWN + 1, cache.first); tick <= scene.tick; tick++)
      starts.set(cache.startOf(tick), tick);
    const transcripts = this.transcripts(figure, starts);
    const error = transcripts.at(-1)?.error;
    // An earlier tick has no batch if the agent had yet to come.
    const latest = transcripts
      .flatMap((transcript) => transcript?.entries ?? [])
      .filter(({ tick }) => tick <= scene.tick)
      .slice(-TICKS_SHOWN)
      .reverse()
      .filter(({ commands, batch, report }, i) => i === 0 || commands + batch + report !== "");
    redraw(this.element, [figure.id, figure.name, error, latest.map(({ tick }) => tick)], () => [
      h(
        "p",
        { class: "hint" },
        error || `← ${figure.name} receives, → ${figure.name} sends. The latest tick is first.`,
      ),
      ...latest.flatMap(({ tick, commands, batch, report }) => [
        h("h3", {}, `Tick ${tick}`),
        h(
          "ol",
          {},
          ...lines(commands, "sent"),
          ...lines(batch, "received"),
          ...lines(report, "sent"),
        ),
        batch === "" &&
          h(
            "p",
            { class: "hint" },
            "The server cannot simulate this tick again, so its batch is missing.",
          ),
      ]),
    ]);
  }

  /** `starts` has the first tick of each segment, and the last that is wanted of it. */
  private transcripts({ id }: Figure, starts: Map<number, number>): (Transcript | undefined)[] {
    const { cache, ownView } = this.viewer;
    if (ownView)
      return [...starts].map(([start, upTo]) => ({
        entries: cache.linesAt(start),
        error: "",
        upTo,
      }));
    const wanted = new Map(
      [...starts].map(([start, last]) => [`transcript?tick=${start}&agent=${id}`, last]),
    );
    for (const address of this.held.keys()) if (!wanted.has(address)) this.held.delete(address);
    return [...wanted].map(([address, last]) => {
      const transcript = this.held.get(address);
      if (!transcript || transcript.upTo < last) void this.fetch(address);
      return transcript;
    });
  }

  private async fetch(address: string): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    const { cache, connection } = this.viewer;
    const [upTo, isRepeat] = [cache.status.last, this.held.has(address)];
    try {
      const entries = JSON.parse(await connection.get(address)) as TranscriptEntry[];
      this.held.set(address, { entries, error: "", upTo });
    } catch (error) {
      const text = `These lines cannot be shown: ${(error as Error).message}`;
      // A server that cannot be reached is asked again.
      this.held.set(address, {
        entries: [],
        error: text,
        upTo: error instanceof Refusal ? upTo : 0,
      });
    }
    this.viewer.choose({});
    if (isRepeat) await sleep(LEAST_MILLISECONDS_APART);
    this.busy = false;
    this.viewer.choose({});
  }
}
