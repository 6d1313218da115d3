import { CellTable } from "./cell_table";
import type { Connection } from "./connection";
import type { KnownMapData } from "./data";
import type { FrameCache } from "./frame_cache";
import type { Figure, Scene } from "./scene";

/** A live segment keeps growing, and the server simulates all of it again for each request. */
const LEAST_MILLISECONDS_APART = 200;
const MOST_HELD = 32;

/** `upTo` was the session's last tick when it was asked for. */
type Answer = KnownMapData & { upTo: number };

/** The map's changes as far as one agent has seen them. Frames do not tell, so the server is asked. */
export class KnownMap {
  private readonly answers = new Map<string, Answer>();
  private built = { address: "", name: "", steps: 0, cells: new CellTable() };
  private busy = false;

  constructor(
    private readonly connection: Connection,
    private readonly cache: FrameCache,
  ) {}

  /** Nothing if it cannot be found out. Until the answer comes, what that agent last knew. */
  cellsOf({ id, name }: Figure, { tick, cells }: Scene): CellTable | undefined {
    if (cells.words.size === 0) return cells;
    const address = `known?tick=${this.cache.startOf(tick)}&agent=${id}`;
    if (name !== this.built.name) this.restart("", name);
    const answer = this.answers.get(address);
    if (!answer || answer.upTo < tick) void this.fetch(address);
    else if (answer.last < tick || answer.steps[0].tick > tick) return undefined;
    const steps = answer?.steps.filter((step) => step.tick <= tick) ?? [];
    if (steps.length === 0) return this.built.cells;
    if (address !== this.built.address || steps.length < this.built.steps)
      this.restart(address, name);
    for (const step of steps.slice(this.built.steps)) {
      if (step.isWhole) this.built.cells = new CellTable();
      this.built.cells.apply(step.cells);
    }
    this.built.steps = steps.length;
    return this.built.cells;
  }

  private restart(address: string, name: string): void {
    this.built = { address, name, steps: 0, cells: new CellTable() };
  }

  private async fetch(address: string): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    const [upTo, began] = [this.cache.status.last, performance.now()];
    const data = await this.connection.get(address).then(
      (json) => JSON.parse(json) as KnownMapData,
      () => this.answers.get(address) ?? { last: 0, steps: [] },
    );
    if (this.answers.size === MOST_HELD) this.answers.clear();
    this.answers.set(address, { ...data, upTo });
    this.cache.version++;
    // A world that is slow to play again leaves the server as long for other requests.
    const pause = Math.max(performance.now() - began, LEAST_MILLISECONDS_APART);
    setTimeout(() => (this.busy = false), pause);
  }
}
