import type { CellChanges } from "./data";

/** A word for some of the map's cells. It lists its changes, so that a reader can take only those. */
export class CellTable {
  readonly words = new Map<number, string>();
  readonly changes: number[] = [];

  set(cell: number, word: string | undefined): void {
    if (this.words.get(cell) === word) return;
    if (word === undefined) this.words.delete(cell);
    else this.words.set(cell, word);
    this.changes.push(cell);
  }

  apply(changes?: CellChanges): void {
    changes?.indices.forEach((index, i) => this.set(index, changes.kinds[i]));
  }

  asChanges(): CellChanges {
    return { indices: [...this.words.keys()], kinds: [...this.words.values()].join("") };
  }
}

/** A copy of the table that it last followed. */
export class CellMirror extends CellTable {
  private source?: CellTable;
  private read = 0;

  /** Returns the cells that differed. The same table again costs only its new changes. */
  follow(source: CellTable): number[] {
    const candidates =
      source === this.source
        ? source.changes.slice(this.read)
        : [...this.words.keys(), ...source.words.keys()];
    [this.source, this.read] = [source, source.changes.length];
    for (const cell of candidates) this.set(cell, source.words.get(cell));
    return this.changes.splice(0);
  }
}
