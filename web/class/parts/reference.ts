// The pages of Hamlet's manual that a bot's author needs, and that the lessons cite.
import affect from "../../../docs/reference/affect.md";
import agentspeak from "../../../docs/reference/agentspeak.md";
import bots from "../../../docs/guides/bots.md";
import characters from "../../../docs/guides/characters.md";
import director from "../../../docs/reference/director.md";
import javascript from "../../../docs/guides/javascript.md";
import reports from "../../../docs/reference/mind-reports.md";
import mines from "../../../docs/reference/mines.md";
import movement from "../../../docs/reference/movement.md";
import protocol from "../../../docs/reference/protocol.md";
import tournament from "../../../docs/reference/tournament.md";
import { h, show } from "../../common/dom";
import type { Language } from "../model/data";
import { typeset, type Links } from "./markdown";

const PAGES = new Map(
  Object.entries({
    bots,
    javascript,
    agentspeak,
    characters,
    protocol,
    movement,
    "mind-reports": reports,
    affect,
    director,
    mines,
    tournament,
  }),
);

const FIRST_READ: Record<Language, [page: string, section: string]> = {
  py: ["bots", "the-turn"],
  cpp: ["bots", "the-turn"],
  js: ["bots", "the-turn"],
  asl: ["agentspeak", "in-a-world"],
};

function sectionOf(page: string, heading: string): string {
  return page.split(/^(?=## )/m).find((section) => section.startsWith(`## ${heading}`)) ?? "";
}

/** Built-in worlds have no text of their own. */
export const rulesOf = (world: string): string =>
  new Map([
    ["mines", sectionOf(mines, "The rules")],
    ["gather", sectionOf(tournament, "Gather")],
  ]).get(world) ?? "";

export class Reference implements Links {
  private readonly choice = h(
    "select",
    { "aria-label": "Page of the manual", onchange: () => this.open(this.choice.value, "") },
    ...[...PAGES].map(([value, text]) =>
      h("option", { value }, /^# (.*)/.exec(text)?.[1] ?? value),
    ),
  );
  private readonly note = h(
    "p",
    { class: "hint" },
    "In JavaScript the names are in camel case, as in turn.goTo. Its own page has the rest.",
  );
  private readonly text = h("div");
  readonly element = h(
    "div",
    { class: "reference" },
    h("div", { class: "row" }, this.choice, this.note),
    this.text,
  );
  private language?: Language;

  /** `reveal` brings it to the front. */
  constructor(private readonly reveal: () => void) {}

  manual(page: string, section: string): (() => void) | undefined {
    if (page && !PAGES.has(page)) return undefined;
    return () => {
      this.reveal();
      this.open(page || this.choice.value, section);
    };
  }

  /** As it comes to the front. It stays where it was, unless the language has changed. */
  showFor(language: Language): void {
    this.note.hidden = language !== "js";
    if (language !== this.language) this.open(...FIRST_READ[language]);
    this.language = language;
  }

  private open(page: string, section: string): void {
    this.choice.value = page;
    show(this.text, typeset(PAGES.get(page)!.replace(/^<!--.*-->$/gm, ""), this));
    const heading = this.text.querySelector(`[data-section="${CSS.escape(section)}"]`) ?? this.text;
    const panel = this.element.parentElement!;
    const below = this.choice.getBoundingClientRect().height + 24;
    panel.scrollTop +=
      heading.getBoundingClientRect().top - panel.getBoundingClientRect().top - below;
  }
}
