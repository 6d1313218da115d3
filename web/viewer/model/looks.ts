// The world's `[looks]`: which of the stage's shapes and gestures each name gets.
import type { Value } from "./data";

export type Painted = { colour?: string; image?: string };
type Drawn = Painted & { shape?: string };
export type Laid = string | (Painted & { ground?: string });
export type Shown = Record<string, Value>;

/** What each table holds under a name. engine/loader/looks.cpp has checked it. */
interface Tables {
  actions: string;
  places: Laid;
  map: Laid;
  doors: Painted;
  items: Drawn;
  marks: Drawn;
  fields: Painted & { cover?: [number, number]; layer?: number; flames?: boolean };
  figures: "always" | "at_the_end" | "never";
  /** `dress` and `crest` are each a Shown. */
  bodies: Shown | { image?: string; shows?: Shown };
}

/** A page shows one world for as long as it is open, so all that draws shares these. */
let tables = new Map<string, Map<string, unknown>>();

/** All but the names of files. */
function lowered(value: unknown): unknown {
  if (typeof value === "string") return value.toLowerCase();
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]: [string, unknown]) => {
      const isFile = /^image$/i.test(key) && typeof inner === "string" && inner.includes(".");
      return [key.toLowerCase(), isFile ? inner : lowered(inner)];
    }),
  );
}

/** Keys and words match in any letter case. */
export function adoptLooks(looks: object): void {
  const entries = Object.entries(lowered(looks) as Record<string, object>);
  tables = new Map(entries.map(([key, table]) => [key, new Map(Object.entries(table))]));
}

export function lookOf<Key extends keyof Tables>(
  table: Key,
  name: string,
): Tables[Key] | undefined {
  return tables.get(table)?.get(name.toLowerCase()) as Tables[Key] | undefined;
}

export function looksIn<Key extends keyof Tables>(table: Key): Tables[Key][] {
  return [...(tables.get(table)?.values() ?? [])] as Tables[Key][];
}
