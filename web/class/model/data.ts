// What the class's API answers. Times are seconds since 1970.
import type { Print } from "../../viewer/model/data";

export type Language = "py" | "js" | "cpp" | "asl";
export const LANGUAGE_NAMES: Record<Language, string> = {
  py: "Python",
  js: "JavaScript",
  cpp: "C++",
  asl: "AgentSpeak",
};

export interface Activity {
  id: number;
  name: string;
  kind: "lesson" | "ladder" | "world";
  title: string;
  opens: number | null;
  closes: number | null;
  has_opened: boolean;
  is_open: boolean;
  mark?: Pick<Mark, "runs" | "best" | "handed_in" | "handed_in_out_of"> | null;
  // For the teacher alone.
  source?: string;
  hidden?: boolean;
  fault?: string;
  seeds?: number[];
}

export interface ClassData {
  me: { rank: "student" | "teacher" | "projector"; id: number; name: string; scope: string };
  activities: Activity[];
  featured: number | null;
  can_run: boolean;
  bot_port: number;
}

export interface SavedDraft {
  code: string;
  version: number;
}

export interface LanguageData {
  language: Language;
  can_run: boolean;
  has_starter: boolean;
  starter: string;
  draft: (SavedDraft & { saved: number }) | null;
}

export interface ActivityData extends Activity {
  text: string;
  images: Record<string, string>;
  seats: string[];
  references: string[];
  languages: LanguageData[];
  student: string;
}

export interface Check {
  name: string;
  score: number;
  points: number;
  passed: boolean;
  /** Since the bot did not play to the end. */
  unjudged?: boolean;
  replay?: number;
  tick?: number;
  expected?: string;
  happened?: string;
  refused?: string;
  hint?: string;
  text?: string;
}

export interface TeamResult {
  name: string;
  player: string;
  points: number;
  forfeit: boolean;
  is_own?: boolean;
  build_error?: string;
}

export interface Result {
  /** The server's own, and not the bot's. */
  failure?: string;
  replays?: { file: boolean; seed: number; prints?: Print[] }[];
  // Of a lesson.
  score?: number;
  points?: number;
  passed?: boolean;
  checks?: Check[];
  // Of a match.
  teams?: TeamResult[];
  fault?: string;
  hint?: string;
}

export type RunKind = "run" | "hand-in" | "challenge" | "own" | "match";

export interface RunSummary {
  id: number;
  kind: RunKind;
  started: number;
  is_done: boolean;
  score?: number | null;
  remark?: string;
  language: Language | "";
}

/** Or a ladder's match, which has no author. */
export interface Run extends RunSummary {
  activity: number;
  student?: number;
  author?: string;
  code: string;
  rival?: string;
  place?: number;
  is_kept_for_later?: boolean;
  result: Result | null;
}

export interface Standing {
  id: number;
  player: string;
  version: number;
  rating: number;
  deviation: number;
  matches: number;
  won: number;
  drawn: number;
  lost: number;
  is_own: boolean;
  is_out: boolean;
  is_settled: boolean;
}

export interface EntryData {
  player: string;
  version: number;
  earlier: number | null;
  code?: string;
  matches: {
    id: number;
    played: number;
    /** The entry's own comes first. */
    sides: { player: string; points: number; forfeit: boolean }[];
  }[];
}

export interface WorldData {
  viewer: string;
  round: number;
  is_playing: boolean;
  is_open: boolean;
  visitor: { state: "starting" | "playing" | "left" | "failed"; output: string } | null;
}

export interface Student {
  id: number;
  name: string;
  label: string;
  ids: Record<string, string>;
  section: string;
  is_listed: boolean | null;
  muted: boolean;
  removed: boolean;
  seen: number | null;
  playing: number | null;
}

export interface Work {
  student: number;
  activity: number;
}

export interface Mark extends Work {
  runs: number;
  last: number;
  best: number;
  handed_in: number | null;
  handed_in_out_of: number | null;
  last_run: number;
  stuck_on: string;
  runs_since_best: number;
  changed: number;
}

export interface Overview {
  students: Student[];
  now: number;
  marks: Mark[];
  drafts: (Work & { saved: number })[];
  running: (Work & { is_waiting: boolean })[];
  failures: string[];
  sandbox_fault: string;
  projector_token: string;
}

export const hasFullMarks = (mark: Pick<Mark, "handed_in" | "handed_in_out_of">): boolean =>
  mark.handed_in !== null && mark.handed_in === mark.handed_in_out_of;
