import { UNREACHABLE } from "../../common/access";
import type { Standing } from "./data";

/** The server sends a status every second, so this much silence means that the line is cut. */
const SILENCE_MILLISECONDS = 10_000;

/** The server's answer to a line that it did not take. */
export class RefusedLine extends Error {}

/** One connection to a live session's `events`. The server answers each line once, in order. */
export class EventSocket {
  readonly closed: Promise<void>;
  private readonly socket = new WebSocket(new URL("events", location.href.replace(/^http/, "ws")));
  private readonly awaited: { resolve(standing: Standing): void; reject(error: Error): void }[] =
    [];
  private readonly unsent: string[] = [];
  private silence?: number;
  private announceClosed = (): void => {};

  /** `onEvent` gets everything but the answers. */
  constructor(private readonly onEvent: (name: string, json: string) => void) {
    this.closed = new Promise((resolve) => (this.announceClosed = resolve));
    this.socket.onopen = () => this.unsent.splice(0).forEach((text) => this.socket.send(text));
    this.socket.onmessage = ({ data }: MessageEvent<string>) => this.receive(data);
    this.socket.onclose = () => this.close();
    this.expectNews();
  }

  ask(text: string): Promise<Standing> {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState > WebSocket.OPEN) return reject(new Error(UNREACHABLE));
      this.awaited.push({ resolve, reject });
      if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text);
      else this.unsent.push(text);
    });
  }

  /** Does not wait for the server's goodbye, which a cut line never brings. */
  close(): void {
    clearTimeout(this.silence);
    this.socket.close();
    for (const { reject } of this.awaited.splice(0)) reject(new Error(UNREACHABLE));
    this.announceClosed();
  }

  private expectNews(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.close(), SILENCE_MILLISECONDS);
  }

  private receive(message: string): void {
    for (const event of message.split("\n").filter(Boolean)) {
      const blank = event.indexOf(" ");
      const [name, json] = [event.slice(0, blank), event.slice(blank + 1)];
      if (name === "ok") this.awaited.shift()?.resolve(JSON.parse(json) as Standing);
      else if (name !== "refused") this.onEvent(name, json);
      else
        this.awaited.shift()?.reject(new RefusedLine((JSON.parse(json) as { text: string }).text));
    }
    this.expectNews();
  }
}
