// What a page and the server say about branches: see lab/replay/page_branches.cpp.
import { request, savedToken } from "../../common/access";
import { Connection } from "../model/connection";

export interface Change {
  id: string;
  kind: "deliver" | "lose" | "absence" | "trait";
  /** The last tick that its branch keeps. */
  fork: number;
  words: string;
}

export interface BranchRequest {
  tick: number;
  agent: string;
  /** The id of one that was offered for that tick and agent, or empty. */
  change: string;
  seed?: number;
}

export interface Branch {
  id: number;
  fork: number;
  text: string;
  /** Those of `hamlet replay` that play it again. */
  options: string;
  /** The first tick in which anything differs, be it only a thought. */
  differs: number | null;
  /** The first tick in which the worlds differ. */
  parts: number | null;
  /** The last tick that both had, when the branch was played. */
  compared: number;
  /** They leave at the fork. */
  guests: string[];
}

export async function offeredChanges(
  connection: Connection,
  tick: number,
  agent: string,
  token?: string,
): Promise<Change[]> {
  const query = new URLSearchParams({ tick: String(tick), agent });
  return JSON.parse(await connection.get(`branches?${query}`, token)) as Change[];
}

export async function playBranch(connection: Connection, wanted: BranchRequest): Promise<Branch> {
  const options = { method: "POST", body: JSON.stringify(wanted) };
  const response = await request(connection.withServerId("branches"), savedToken(), options);
  return (await response.json()) as Branch;
}

/** Reads a branch as the page reads its own session. */
export class BranchConnection extends Connection {
  readonly address: string;

  constructor({ id }: Branch) {
    super();
    this.address = `branches/${id}/`;
  }

  override get(address: string, token?: string): Promise<string> {
    return super.get(this.address + address, token);
  }
}
