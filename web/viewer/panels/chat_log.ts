import { button, h, setOptions, setPressed, show, type Child } from "../../common/dom";
import { TICKS_PER_SECOND } from "../model/data";
import { clamp } from "../model/numbers";
import { involves, markersOf, type Entry } from "../model/story";
import { SMILEY } from "../model/text";
import { colourOf } from "../stage/figures";
import { shade } from "../stage/paint";
import type { Viewer } from "../model/viewer";
import { WhyPanel } from "./why_panel";
import { markerIcon, timeButton } from "./widgets";

const PAGE = 150;
const TOPICS = ["Talk", "Actions", "Proposals", "Events", "Prints"] as const;
type Topic = (typeof TOPICS)[number];

function topicOf({ kind }: Entry): Topic {
  if (kind === "talk") return "Talk";
  if (kind === "print") return "Prints";
  if (kind === "action" || kind === "item") return "Actions";
  return kind === "proposal" || kind === "accepted" || kind === "rejected" ? "Proposals" : "Events";
}

const some = (names: string[]): string =>
  names.length > 4 ? `${names.length} listeners` : names.join(", ");

/** The parts of a line, in the order in which the log writes them. Any may be empty. */
interface Wording {
  doer: string;
  addressees: string;
  words: string;
  loss: string;
  remarks: string[];
}

function wordingOf(entry: Entry): Wording {
  const { kind, from, to, text, sentence, lostBy, missedBy, unheardBy } = entry;
  const remark = (words: string, names: string[]): string =>
    names.length > 0 ? `${words} ${some(names)}` : "";
  return {
    doer: text === sentence ? "" : from,
    addressees: kind === "talk" && to.length > 0 ? `to ${to.join(", ")}` : "",
    words: text,
    loss: remark("✗ Lost on the way to", lostBy),
    remarks: [remark("Not overheard by", missedBy), remark("Out of the hearing of", unheardBy)],
  };
}

const searchable = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();

const mentions = (entry: Entry, words: string): boolean =>
  searchable(Object.values(wordingOf(entry)).flat().join(" ")).includes(words);

/** A browser would break a line at a smiley's nose. */
function withWholeSmilies(text: string): Child[] {
  return text.split(SMILEY).map((part, i) => (i % 2 ? h("span", { class: "smiley" }, part) : part));
}

/** The story up to the playhead. A search looks ahead of it too. */
export class ChatLog {
  readonly element: HTMLElement;
  private readonly list = h("ol", { class: "log", "aria-label": "Chat log", tabindex: 0 });
  private readonly search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the log",
  });
  private readonly who = h("select", { "aria-label": "Whose lines" });
  private readonly more = h(
    "li",
    { class: "more" },
    button("Show earlier lines", () => this.extend()),
  );
  private readonly nothing = h("li", { class: "empty" }, "Nothing to show.");
  private readonly off = new Set<Topic | "Lost only">(["Lost only"]);
  private readonly names = new Set<string>();
  private readonly rows = new WeakMap<Entry, [HTMLElement, losses: number]>();
  /** Hidden until something has printed. */
  private readonly printsSwitch: HTMLElement;
  private readonly why: WhyPanel;
  private length = PAGE;
  private followsEnd = true;
  private scrolledTo = 0;
  private playhead = { tick: 0, live: false };

  constructor(private readonly viewer: Viewer) {
    // A character never learns of a message that is lost.
    const topics = viewer.ownView ? TOPICS : [...TOPICS, "Lost only" as const];
    const switches = topics.map((topic) => {
      const toggle = button(topic, () => {
        if (!this.off.delete(topic)) this.off.add(topic);
        setPressed(toggle, !this.off.has(topic));
        this.refilter();
      });
      setPressed(toggle, !this.off.has(topic));
      return toggle;
    });
    this.printsSwitch = switches[TOPICS.indexOf("Prints")];
    this.printsSwitch.hidden = true;
    this.list.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight } = this.list;
      // Only scrolling up lets go of the end: the list also moves when the panel is resized.
      const atEnd = scrollHeight - scrollTop - clientHeight < 30;
      this.followsEnd = atEnd || (this.followsEnd && scrollTop >= this.scrolledTo);
      this.scrolledTo = scrollTop;
    });
    const filters = h(
      "div",
      { class: "filters", oninput: () => this.refilter() },
      h("div", { class: "row" }, this.search, this.who),
      h("div", { class: "switches" }, ...switches),
    );
    this.why = new WhyPanel(viewer);
    this.element = h("section", { class: "chat" }, filters, this.list, this.why.element);
  }

  update(): void {
    const { cache, scene } = this.viewer;
    for (const { name } of scene.present()) this.names.add(name);
    setOptions(this.who, [
      ["", "Everyone"],
      ...[...this.names].slice(-1000).map((name): [string, string] => [name, name]),
    ]);
    const [words, name] = [searchable(this.search.value), this.who.value];
    const jumped = this.notePlayhead();
    if (jumped) this.followsEnd = !words;
    if (jumped && !words) this.length = PAGE;
    const lostOnly = !this.off.has("Lost only");
    const rows: HTMLElement[] = [];
    for (const entry of cache.entriesBefore(words ? Infinity : scene.tick)) {
      if (entry.kind === "print") this.printsSwitch.hidden = false;
      if (this.off.has(topicOf(entry)) || (name && !involves(entry, name))) continue;
      if (lostOnly && entry.lostBy.length === 0) continue;
      if (words && !mentions(entry, words)) continue;
      if (rows.length === this.length) {
        rows.push(this.more);
        break;
      }
      const row = this.row(entry);
      row.classList.toggle("ahead", entry.tick > scene.tick);
      rows.push(row);
    }
    show(this.list, ...(rows.length ? rows.reverse() : [this.nothing]));
    if (this.followsEnd) this.list.scrollTop = this.list.scrollHeight;
    else if (jumped) this.reveal(rows.findLast((row) => !row.matches(".ahead")) ?? rows[0]);
  }

  /** Whether the playhead has jumped since the last call: back, or further than a second of play. */
  private notePlayhead(): boolean {
    const { playing, speed, live } = this.viewer.playback;
    const [before, { tick }] = [this.playhead, this.viewer.scene];
    this.playhead = { tick, live };
    if (live) return !before.live;
    const played = playing ? speed * TICKS_PER_SECOND : 0;
    return tick < before.tick || tick > before.tick + played;
  }

  /** Scrolls the list alone, and no further than it must. */
  private reveal({ offsetTop, offsetHeight }: HTMLElement = this.nothing): void {
    const { list } = this;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
  }

  private refilter(): void {
    this.length = PAGE;
    this.followsEnd = true;
    this.update();
  }

  private extend(): void {
    this.length += PAGE;
    this.update();
  }

  private row(entry: Entry): HTMLElement {
    const { tick, kind, from, lostBy, missedBy } = entry;
    const [known, losses] = this.rows.get(entry) ?? [];
    if (known && losses === lostBy.length + missedBy.length) return known;
    const figure = this.viewer.scene.find(from);
    const style = figure && `color:${shade(colourOf(figure), -0.25)}`;
    const { doer, addressees, words, loss, remarks } = wordingOf(entry);
    const when = timeButton(this.viewer.playback, tick);
    when.tabIndex = -1;
    const row = h(
      "li",
      { class: `${kind} ${entry.tone} ${lostBy.length ? "lost" : ""}` },
      when,
      h(
        "p",
        {},
        ...markersOf(entry)
          .filter((marker) => marker !== "lost")
          .map(markerIcon),
        doer !== "" && h("b", { style }, doer),
        addressees !== "" && h("span", { class: "to" }, ` ${addressees}`),
        " ",
        h("span", { class: "words" }, ...withWholeSmilies(words)),
        loss !== "" && h("small", { class: "loss" }, loss),
        ...remarks.filter(Boolean).map((remark) => h("small", {}, remark)),
      ),
      this.why.buttonFor(entry),
    );
    this.rows.set(entry, [row, lostBy.length + missedBy.length]);
    return row;
  }
}
