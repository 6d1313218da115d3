// The report's data, which the page carries as JSON. docs/reference/reports.md lists the tables.

export type Cell = string | number | null;
export type Row = Record<string, Cell>;

/** How a run, or a stretch of a branch, was played. */
export interface Terms {
  seed: string;
  loss: string;
  set: string[];
  last_tick: number | null;
}

interface Report {
  world: string;
  source: string;
  batch: boolean;
  one_at_a_time: boolean;
  /** Of world time, in the longest run. */
  seconds: number;
  runs: number;
  seeds: number;
  terms: Terms[];
  /** Of one run. */
  ticks: number;
  reason: string;
  lead: {
    question: string;
    figures: { table: string; topic: string; figure: string }[];
    sections: string[];
  };
  /** The tables of which the page has only some rows, and the seconds of one run that it has. */
  page: { partial: string[]; from: number; to: number };
  characters: string[];
  varied: string[];
  settings: { label: string; values: string[] }[];
  reference_source: string;
  warnings: string[];
  /** Each is its columns, and then its rows. */
  tables: Record<string, [string[], ...Cell[][]]>;
}

export const report = JSON.parse(document.getElementById("report")?.textContent ?? "") as Report;

const parsed = new Map<string, Row[]>();

export function table(name: string): Row[] {
  let rows = parsed.get(name);
  if (!rows) {
    const [columns, ...cells] = report.tables[name];
    rows = cells.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
    parsed.set(name, rows);
  }
  return rows;
}

export function where(rows: Row[], wanted: Row): Row[] {
  const tests = Object.entries(wanted);
  return rows.filter((row) => tests.every(([column, value]) => row[column] === value));
}

/** The rows of a table of figures that the page does not lead with. */
export function withoutLead(name: string): Row[] {
  const leads = report.lead.figures.filter((each) => each.table === name);
  const isLead = (row: Row) =>
    leads.some(({ topic, figure }) => (row.topic ?? topic) === topic && row.figure === figure);
  return table(name).filter((row) => !isLead(row));
}

/** In the order in which they first come. */
export function distinct(rows: Row[], column: string): string[] {
  return [...new Set(rows.map((row) => String(row[column])))];
}

/** The names in a column: in the cast's order, and then any others. */
export function namesIn(rows: Row[], column = "who"): string[] {
  const present = distinct(rows, column);
  return [...new Set([...report.characters.filter((name) => present.includes(name)), ...present])];
}

/** The values of a column, with the greatest total of `weight` first. */
export function ranked(rows: Row[], column: string, weight: string): string[] {
  const totals = new Map<string, number>();
  for (const row of rows) {
    const key = String(row[column]);
    totals.set(key, (totals.get(key) ?? 0) + Math.abs(Number(row[weight])));
  }
  return [...totals].sort((a, b) => b[1] - a[1]).map(([key]) => key);
}

/** Three significant digits, but every digit before the point. */
export function brief(value: Cell): string {
  if (typeof value !== "number") return value ?? "";
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}
