import { needsToken, savedToken } from "../../common/access";
import { recall, remember } from "../../common/storage";
import { sleep } from "../../common/time";
import type { CellTable } from "./cell_table";
import type { Connection } from "./connection";
import type { Introduction, Rights, Status, Team } from "./data";
import { EventSocket, RefusedLine } from "./event_socket";
import { KnownMap } from "./known_map";
import { line } from "./line";
import { adoptLooks } from "./looks";
import { Playback } from "./playback";
import { FrameCache } from "./frame_cache";
import { Scene, type Figure } from "./scene";
import { Terrain } from "./terrain";
import { shortened } from "./text";
import { Vocabulary } from "./vocabulary";

/** What the camera keeps in view. The ghost roams where the user likes, and nobody sees it. */
export type Framing = "cast" | "map" | "follow" | "ghost";

/** What takes the page's character up again, after a reload or a cut. */
type Seat = { Name: string; Secret: string };

const RECONNECT_MILLISECONDS = 1000;
const PING_EVERY_MILLISECONDS = 2000;

/** What all parts of the page share: the session, the playhead and the user's choices. */
export class Viewer {
  readonly vocabulary: Vocabulary;
  readonly terrain: Terrain;
  readonly cache: FrameCache;
  readonly playback: Playback;
  readonly teams: Team[];
  scene = new Scene();

  selected = "";
  framing: Framing = "cast";
  /** Shows only what the selected one sees. */
  ownSight = false;
  solid: boolean;
  /** The layer in view, and the highest that the cut-away leaves. Unset, it follows the cast. */
  floor?: number;
  /** The name of the character that this page plays. */
  player = "";
  rights: Rights = { play: false, watch: false, control: false };
  /** Another server has the port now. The page keeps what it has read of this run. */
  replaced = false;
  /** Goes up with each choice, so that panels know when to draw. */
  version = 0;
  notify: (text: string) => void = () => {};
  private readonly knownMap: KnownMap;
  private socket?: EventSocket;

  constructor(
    readonly connection: Connection,
    readonly introduction: Introduction,
  ) {
    connection.server = introduction.server;
    this.vocabulary = new Vocabulary(introduction.vocabulary);
    adoptLooks(introduction.vocabulary.looks ?? {});
    this.terrain = new Terrain(introduction);
    this.cache = new FrameCache(connection, introduction, this.vocabulary);
    this.playback = new Playback(this.cache);
    this.knownMap = new KnownMap(connection, this.cache);
    this.teams = introduction.teams ?? [];
    this.solid = this.terrain.layers > 1;
  }

  /** The tournament's entry that plays the figure, if one does. */
  entryOf({ name }: Figure): string | undefined {
    const entry = this.introduction.players?.find(([seat]) => seat === name)?.[1];
    return entry && shortened(entry, 20);
  }

  get figure(): Figure | undefined {
    return this.scene.find(this.selected);
  }

  /** Whether the server sends only what this page's character perceives. */
  get ownView(): boolean {
    return this.introduction.ownView ?? false;
  }

  /** The one beyond whose sight the map is dark, if any. */
  get onlooker(): Figure | undefined {
    if (this.ownView) return this.scene.self;
    return this.ownSight ? this.figure : undefined;
  }

  /** The map's changes, or those that the onlooker knows of. Nothing if those cannot be found out. */
  cellsInView(): CellTable | undefined {
    const { onlooker, scene } = this;
    return onlooker && !this.ownView ? this.knownMap.cellsOf(onlooker, scene) : scene.cells;
  }

  teamOf({ shown }: Figure): Team | undefined {
    return this.teams.find(({ name }) => name === shown.get("team"));
  }

  get connected(): boolean {
    return this.playback.connected;
  }

  /** Whether the world is still going on, and can be reached. */
  get open(): boolean {
    return this.connected && !this.cache.status.ended;
  }

  choose(
    choices: Partial<
      Pick<Viewer, "selected" | "framing" | "ownSight" | "solid" | "floor" | "player">
    >,
  ): void {
    Object.assign(this, choices);
    this.version++;
  }

  /** Resolves once the page has the session's present. From then on it keeps track of the server. */
  async start(): Promise<void> {
    if (this.introduction.recorded) return void this.watchServer();
    try {
      await this.connect();
    } catch (error) {
      await this.reloadIfOver();
      throw error;
    }
    if (this.player) this.choose({ selected: this.player });
    if (this.cache.status.ended && !this.ownView) this.playback.playFromStart();
    void this.stayConnected();
  }

  /** Shows whatever the page's address has now, without the link that was meant for this run. */
  reopen(): void {
    history.replaceState(null, "", location.pathname);
    location.reload();
  }

  /** Learns what the token allows. Throws if that falls short of `needed`. */
  async claimRights(token: string, needed?: keyof Rights): Promise<Rights> {
    const Server = this.connection.server!;
    await this.sendOrThrow(line("HELLO", token ? { Server, Token: token } : { Server }));
    if (needed && !this.rights[needed]) throw new Error(`that is not the ${needed} token`);
    return this.rights;
  }

  /** Sends a control, or a line of this page's character. Throws if the server refuses it. */
  async sendOrThrow(text: string): Promise<void> {
    const { rights, player, secret } = await this.socket!.ask(text);
    this.rights = rights;
    this.playback.control = rights.control ? (control) => void this.send(control) : null;
    if (player) remember("seat", { Name: player, Secret: secret } satisfies Seat);
    // A hello says nothing of a seat that is still to be taken up again.
    else if (!text.startsWith("HELLO")) remember("seat", undefined);
    this.choose({ player });
  }

  /** Resolves to whether the server took it. */
  async send(text: string): Promise<boolean> {
    try {
      await this.sendOrThrow(text);
      return true;
    } catch (error) {
      this.notify(`Not done: ${(error as Error).message}.`);
      return false;
    }
  }

  play(text: string): void {
    this.playback.goLive();
    void this.send(text);
  }

  private async connect(): Promise<void> {
    let onStatus = (): void => {};
    const firstStatus = new Promise<void>((resolve) => (onStatus = resolve));
    this.socket?.close();
    this.socket = new EventSocket((name, json) => {
      this.handle(name, json);
      if (name === "status") onStatus();
    });
    await this.claimRights(savedToken());
    await this.resumeSeat();
    await Promise.race([firstStatus, this.socket.closed]);
    this.setConnected(true);
  }

  private setConnected(connected: boolean): void {
    if (connected === this.connected) return;
    this.playback.connected = connected;
    this.version++;
  }

  private async resumeSeat(): Promise<void> {
    const seat = recall<Seat>("seat");
    if (!seat) return;
    try {
      await this.sendOrThrow(line("INIT", { ...seat, Protocol: 1 }));
    } catch (error) {
      if (this.cache.status.ended) return;
      if (!(error instanceof RefusedLine)) throw error;
      this.loseSeat("your seat is no longer held");
    }
  }

  private async stayConnected(): Promise<void> {
    while (!this.replaced) {
      await this.socket!.closed;
      if (this.cache.status.ended) {
        remember("seat", undefined);
        this.choose({ player: "" });
        return this.watchServer();
      }
      this.setConnected(false);
      await sleep(RECONNECT_MILLISECONDS);
      await this.connect().catch(async () => {
        if (await this.isSameServer()) await this.reloadIfOver();
      });
    }
  }

  /** For a session that is over, and so has no socket that would tell. */
  private async watchServer(): Promise<void> {
    // A page that frames this one looks after its server itself.
    while (this.connection.server && !window.frameElement && !this.replaced) {
      await sleep(PING_EVERY_MILLISECONDS);
      if (!document.hidden) this.setConnected(await this.isSameServer());
    }
  }

  /** If there is another, it is opened, unless the user is looking back through this run. */
  private async isSameServer(): Promise<boolean> {
    const answer = await this.connection.ping();
    if (answer !== "another") return answer === "same";
    this.replaced = true;
    this.version++;
    if (this.playback.live || this.playback.tick === this.cache.status.last) this.reopen();
    return false;
  }

  /** A hosted session that ended while the page was cut off is now a recording, for watchers. */
  private async reloadIfOver(): Promise<void> {
    const isRecorded = (json: string): boolean => "recorded" in (JSON.parse(json) as Introduction);
    if (await this.connection.get("session").then(isRecorded, needsToken)) location.reload();
  }

  private handle(name: string, json: string): void {
    if (name === "segment") this.cache.add(json);
    if (name === "perceived") this.cache.addPerceived(json);
    if (name === "farewell") this.loseSeat(JSON.parse(json) as string);
    if (name === "status") this.cache.setStatus(JSON.parse(json) as Status);
  }

  private loseSeat(reason: string): void {
    remember("seat", undefined);
    this.choose({ player: "" });
    this.notify(`You are out of the story: ${reason}.`);
  }
}
