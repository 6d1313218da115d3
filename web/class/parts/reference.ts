import mines from "../../../docs/reference/mines.md";
import tournament from "../../../docs/reference/tournament.md";
import { h, show } from "../../common/dom";
import { CONTENTS, hashOf } from "../../common/manual";
import type { Language } from "../model/data";

const FIRST_READ: Record<Language, string> = {
  py: hashOf("bots", "the-turn"),
  cpp: hashOf("bots", "the-turn"),
  js: hashOf("bots", "the-turn"),
  asl: hashOf("agentspeak", "in-a-world"),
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

/** The manual's site, as a tab beside the editor. It loads when it is first shown. */
export class Reference {
  readonly element = h("div", { class: "reference" });
  private language?: Language;

  /** `reveal` brings it to the front. */
  constructor(private readonly reveal: () => void) {}

  /** What a click on that link does, if it names a page of the manual, in whatever folder. */
  link(address: string): (() => void) | undefined {
    const [, name, anchor] = /([\w-]+)\.md(?:#(.*))?$/.exec(address) ?? [];
    if (!CONTENTS.some((entry) => entry.name === name)) return undefined;
    return () => {
      this.reveal();
      this.open(hashOf(name, anchor));
    };
  }

  /** As it comes to the front. It stays where it was, unless the language has changed. */
  showFor(language: Language): void {
    if (language !== this.language) this.open(FIRST_READ[language]);
    this.language = language;
  }

  private open(hash: string): void {
    // A new frame, so that the browser's history gets no step.
    show(this.element, h("iframe", { title: "Manual", src: `manual/${hash}` }));
  }
}
