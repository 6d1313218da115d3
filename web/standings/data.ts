// What the page is given: see teach/tournament/tables.cpp.

export interface Estimate {
  value: number;
  interval?: [low: number, high: number];
}

export interface Entry {
  name: string;
  /** Why it is out of the tournament. */
  fault: string;
  /** The path of a text file with the details. */
  account: string;
  byes: number;
}

export interface Standing {
  entry: number;
  rank: number;
  won: number;
  drawn: number;
  lost: number;
  forfeited: number;
  winShare: Estimate;
  points: Estimate;
  score: number;
  buchholz: number;
  headToHead: [rival: number, points: number][];
}

export type Side = [entry: number, points: number, forfeits: boolean];

export type Match = [
  state: "pending" | "played" | "off",
  round: number,
  sides: Side[],
  fault: string,
  account: string,
];

interface Results {
  world: string;
  ranking: "points" | "wins" | "swiss";
  /** Says how many matches are missing, if any are. */
  unplayed: string;
  teams: { name: string; colour: string }[];
  entries: Entry[];
  standings: Standing[];
  matches: Match[];
}

export const results = JSON.parse(document.getElementById("results")!.textContent) as Results;
