import type { Spot } from "./camera";

/** Lets things on the screen move smoothly to wherever each picture's layout puts them. */
export class Glide {
  /** Whether any has yet to arrive, so that another picture is needed. */
  isMoving = false;
  private last = new Map<string, Spot>();
  private next = new Map<string, Spot>();
  private part = 1;

  forget(): void {
    this.next.clear();
  }

  /** Begins a picture, in which each goes that part of its way. It forgets those that the last one left out. */
  begin(part: number): void {
    [this.last, this.next] = [this.next, new Map<string, Spot>()];
    this.part = part;
    this.isMoving = false;
  }

  towards(key: string, goal: Spot): Spot {
    const { x, y } = this.last.get(key) ?? goal;
    const arrives = this.part === 1 || Math.hypot(goal.x - x, goal.y - y) < 0.5;
    const spot = arrives
      ? goal
      : { x: x + (goal.x - x) * this.part, y: y + (goal.y - y) * this.part };
    this.isMoving ||= !arrives;
    this.next.set(key, spot);
    return spot;
  }
}
