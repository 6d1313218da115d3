import { LANGUAGE_NAMES, type Activity, type RunKind, type RunSummary } from "./data";

const RUN_NAMES: Record<RunKind, string> = {
  run: "Run",
  "hand-in": "Hand-in",
  challenge: "Challenge",
  own: "Run on own machine",
  match: "Match",
};

export const nameOf = ({ kind, id, language }: RunSummary): string =>
  `${RUN_NAMES[kind]} #${id}${language && `, ${LANGUAGE_NAMES[language]}`}`;

export const count = (number: number, noun: string): string =>
  `${number} ${noun}${number === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

/** A file's name at its start keeps its letter case. */
export const sentence = (text: string): string =>
  text.replace(/^[a-z](?=[a-z']*[ ,])/, (letter) => letter.toUpperCase()).replace(/[^.!?]$/, "$&.");

export const dateOf = (seconds: number): string =>
  new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function ago(seconds: number): string {
  if (seconds < 60) return "just now";
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 86400) return `${Math.floor(seconds / 3600)} h ago`;
  return `${count(Math.floor(seconds / 86400), "day")} ago`;
}

/** A lesson's number, if its name starts with one. */
export const numberOf = ({ name }: Activity): string => /^0*(\d+)-/.exec(name)?.[1] ?? "";

export function titleOf(activity: Activity): string {
  if (activity.kind === "ladder") return `Ladder: ${activity.title}`;
  if (activity.kind === "world") return `Shared world: ${activity.title}`;
  return numberOf(activity) ? `${numberOf(activity)}. ${activity.title}` : activity.title;
}

export function datesOf({ opens, closes, has_opened, is_open }: Activity): string {
  if (!has_opened) return opens ? `Opens ${dateOf(opens)}` : "";
  return closes ? `${is_open ? "Closes" : "Closed"} ${dateOf(closes)}` : "";
}
