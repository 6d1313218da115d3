// What the server sends: see page_data.cpp.

export const CELL = 200;
export const FULL_TURN = 65536;
export const TICKS_PER_SECOND = 4;

export type Triple = [number, number, number];
export type Value = boolean | number | string | number[];
export type Pairs = [string, Value][];
export type Level = [group: string, name: string, value: number];
export type Table = Record<string, unknown>;

export interface Place {
  name: string;
  from: Triple;
  to: Triple;
}

export interface Senses {
  sight: number;
  fieldOfView: number;
  allRound: number;
  /** Whether speech reaches everyone, however far. */
  hearsAll: boolean;
  reach: number;
}

export interface Status {
  first: number;
  last: number;
  limit: number;
  paused: boolean;
  /** 0 is as fast as the agents answer. */
  speed: number;
  ended: boolean;
  remark: string;
  outcome: Pairs;
}

export interface Team {
  name: string;
  colour: string;
}

/** What some cells have become: a character of `kinds` for each index. */
export interface CellChanges {
  indices: number[];
  kinds: string;
}

/** What one agent learned of the map in a segment, up to the tick `last`. */
export interface KnownMapData {
  last: number;
  /** A whole one holds all that it knows, and any other only the news. */
  steps: { tick: number; isWhole: boolean; cells: CellChanges }[];
}

export type Print = [tick: number, seat: string, text: string];

/** What the server knows of the mind that plays a member of the cast. */
export interface KnownMind {
  name: string;
  obeysCues?: boolean;
  /** How long it waits for a person's answer to a proposal. */
  answerTicks?: number;
}

export interface Introduction {
  /** The id of the server's process. */
  server?: string;
  minds?: KnownMind[];
  world: string;
  /** The page is sent only what its own character perceives. It then has no seed. */
  ownView?: true;
  seed?: number;
  /** Of a branch, in order. Each keeps the ticks up to its own. */
  forks?: { tick: number; seedBefore: number; changes: string[] }[];
  size: Triple;
  cells: string;
  places: Place[];
  segmentTicks: number;
  vocabulary: Partial<Record<string, Table>>;
  senses?: Senses;
  teams?: Team[];
  images?: [file: string, dataUrl: string][];
  recorded?: Status;
  /** In a match or a student's run: who plays each seat. */
  players?: [seat: string, player: string][];
  /** In a student's run: what the programs printed. */
  prints?: Print[];
}

/** What the server lets this page do in a live run. */
export interface Rights {
  play: boolean;
  watch: boolean;
  control: boolean;
}

/** The server's answer to a line that it took. With no character, both texts are empty. */
export interface Standing {
  rights: Rights;
  player: string;
  secret: string;
}

export interface Item {
  id: number;
  kind: string;
  at: Triple;
}

export interface Prop extends Item {
  holder: number;
}

export interface Transition {
  from: string;
  to: string;
  reason: string;
}

export interface Appraisal {
  event: string;
  cause: string;
  target: string;
  variables: Pairs;
  emotions: Pairs;
}

export interface Report {
  agent: number;
  transitions?: Transition[];
  appraisals?: Appraisal[];
  levels?: Level[];
  notes?: Pairs;
}

export interface Speech {
  id: number;
  from: string;
  /** Null is everyone. */
  to: string[] | null;
  kind: "talk" | "action" | "proposal" | "accepted" | "rejected";
  subject: string;
  body: string;
  /** The narrator's sentence. */
  told?: string;
  heardBy: number[];
}

export interface WorldEvent {
  kind: string;
  actor: string;
  target: string;
  detail: string;
  attributes: Pairs;
  /** The narrator's sentence, if it is worth one. */
  told?: string;
  item?: Item;
}

/** Something that a rule module points out. With no kind, it is gone. */
export interface Mark {
  name: string;
  kind: string;
  at: Triple;
  label: string;
}

export interface DisplayChanges {
  fields?: { name: string; cells: number[]; values: number[] }[];
  marks?: Mark[];
  figures?: Pairs;
}

export interface Body {
  id: number;
  name: string;
  at: Triple;
  yaw: number;
  shown: Pairs;
}

/** All that is in one character's sight in a tick, and what else it senses. */
export interface Seen {
  self: Body;
  others: Body[];
  items: Item[];
  carried: Item[];
  percepts: Pairs;
  lines: TranscriptEntry;
  /** Of those whom it hears in this tick. */
  minds?: KnownMind[];
}

export interface Frame {
  tick: number;
  arrivals?: { agent: number; name: string }[];
  departures?: number[];
  /** Five numbers each: seat, x, y, z and yaw. */
  poses?: number[];
  speech?: Speech[];
  events?: WorldEvent[];
  losses?: { message: number; receiver: number; addressed: boolean }[];
  reports?: Report[];
  scores?: [agent: number, points: number][];
  display?: DisplayChanges;
  cells?: CellChanges;
  /** In a character's own view, where it stands for poses, scores and all the display but doors. */
  seen?: Seen;
}

export interface Opening {
  tick: number;
  figures: {
    id: number;
    name: string;
    present: boolean;
    at: Triple;
    yaw: number;
    shown: Pairs;
    score: number | null;
    state: Transition;
    since: number;
    levels: Level[];
    notes: Pairs;
  }[];
  props: Prop[];
  display?: DisplayChanges;
  cells?: CellChanges;
}

/** Without an opening, it continues the segment before. */
export interface SegmentData {
  opening?: Opening;
  frames: Frame[];
}

export interface TranscriptEntry {
  tick: number;
  commands: string;
  batch: string;
  report: string;
}
