import type { Introduction, Table } from "./data";

export type Tone = "kind" | "hostile" | "plain";

function lookUp(table: unknown, key: string): unknown {
  if (typeof table !== "object" || table === null) return undefined;
  return Object.entries(table).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

/** What a world's files say can be said, done and felt. */
export class Vocabulary {
  readonly actions: string[];
  readonly proposals: string[];
  readonly events: string[];

  constructor(private readonly tables: Introduction["vocabulary"]) {
    const buttons = (key: string): unknown => this.setting("looks", "buttons", key);
    this.actions = Object.keys(tables.actions ?? (buttons("actions") as Table | undefined) ?? {});
    this.proposals = tables.proposals
      ? Object.keys(tables.proposals)
      : [(buttons("proposals") as string[] | undefined) ?? []].flat();
    this.events = Object.keys(tables.appraisal ?? {});
  }

  setting(...path: string[]): unknown {
    return path.reduce<unknown>(lookUp, this.tables);
  }

  tone(action: string): Tone {
    const tone = this.tables.actions
      ? this.setting("actions", action, "tone")
      : this.setting("looks", "buttons", "actions", action);
    return tone === "kind" || tone === "hostile" ? tone : "plain";
  }

  /** Whether it is what the doer of an action appraises. Its `cause` is then the other party. */
  isOwnDeed(event: string): boolean {
    return (
      event.startsWith("action_") &&
      this.setting("actions", event.slice("action_".length)) !== undefined
    );
  }

  /** Whether the world's short story leaves that topic out. */
  isFiller(topic: string): boolean {
    const listed = [this.setting("story", "filler")].flat();
    return listed.some(
      (one) => typeof one === "string" && one.toLowerCase() === topic.toLowerCase(),
    );
  }

  /** The world's word for `held` or `dead`. */
  condition(name: string): string {
    const word = this.setting("story", "conditions", name);
    return typeof word === "string" ? word : name;
  }
}
