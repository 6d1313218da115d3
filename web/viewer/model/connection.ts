import { Refusal, request, savedToken } from "../../common/access";

const PING_MILLISECONDS = 5000;

export const isFromAnotherServer = (error: unknown): boolean =>
  error instanceof Refusal && error.status === 409;

/** Where the session comes from: a server, or the elements of an exported file. */
export class Connection {
  readonly offline = document.getElementById("session") !== null;
  /** The server's id, once it is known. Any other server on the port refuses what carries it. */
  server?: string;

  /** Who answers at the page's address. It needs no token. */
  async ping(): Promise<"same" | "another" | "nobody"> {
    try {
      await request(this.withServerId("ping"), "", {
        signal: AbortSignal.timeout(PING_MILLISECONDS),
      });
      return "same";
    } catch (error) {
      return isFromAnotherServer(error) ? "another" : "nobody";
    }
  }

  async get(address: string, token?: string): Promise<string> {
    if (!this.offline)
      return (await request(this.withServerId(address), token ?? savedToken())).text();
    const packed = document.getElementById(address)?.textContent;
    if (!packed) throw new Refusal("This file leaves that out.", 404);
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).text();
  }

  withServerId(address: string): string {
    if (!this.server) return address;
    return `${address}${address.includes("?") ? "&" : "?"}server=${this.server}`;
  }
}
