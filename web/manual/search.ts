// Full-text search, by section.
import MiniSearch from "minisearch";
import { h, type Child } from "../common/dom";
import { CONTENTS, hashOf, type Entry } from "../common/manual";
import { anchorOf, sectionsOf } from "../common/markdown";
import { markdownOf } from "./files";

const MAX_RESULTS = 30;
const MAX_QUERY_LENGTH = 200;
const EXCERPT_LENGTH = 220;
/** With the signs that make it a flag, or A* or C++. */
const WORD = /(?:--)?[\p{L}\p{N}_]+(?:\*|\+\+)?/gu;
/** So that a question finds what its keywords would. */
const STOP_WORDS = new Set(
  "a an and are can do does for how i in is it my of on or the to what with".split(" "),
);
const SECTION_WEIGHTS: Record<string, number> = { Guides: 1.3, Studies: 0.8, Internals: 0.6 };

interface Passage {
  id: number;
  entry: Entry;
  /** Empty for the top of a page. */
  anchor: string;
  title: string;
  heading: string;
  text: string;
}

const singular = (word: string): string => word.replace(/(?<=\w{2}[^su])s$/, "");

function termOf(word: string): string | undefined {
  const term = word.toLowerCase();
  return STOP_WORDS.has(term) ? undefined : singular(term);
}

/** A name such as `go_to` or `--seed` is found by its parts too. */
const indexedTermsOf = (word: string): string[] =>
  [...new Set([word, ...word.split(/[-_*+]/)])].flatMap((part) => termOf(part) || []);

function passagesOf(entry: Entry): Omit<Passage, "id">[] {
  return sectionsOf(markdownOf(entry.name) ?? "").map(({ heading, text }, i) =>
    i === 0
      ? { entry, anchor: "", title: heading, heading: `${entry.title} ${entry.summary}`, text }
      : { entry, anchor: anchorOf(heading), title: entry.title, heading, text },
  );
}

/** The stretch of the text that has most of the terms, with those marked. */
function excerpt(text: string, terms: string[]): Child[] {
  const matches = [...text.matchAll(WORD)]
    .map(({ 0: word, index }) => {
      return { word, index, term: indexedTermsOf(word).find((term) => terms.includes(term)) };
    })
    .filter(({ term }) => term);
  const within = (start: number): typeof matches =>
    matches.filter(({ index }) => index >= start && index < start + EXCERPT_LENGTH);
  const variety = (start: number): number => new Set(within(start).map(({ term }) => term)).size;
  const start = matches
    .map(({ index }) => text.lastIndexOf(" ", index - EXCERPT_LENGTH / 4) + 1)
    .reduce((best, next) => (variety(next) > variety(best) ? next : best), 0);

  const parts: Child[] = [start > 0 && "… "];
  let done = start;
  for (const { word, index } of within(start)) {
    parts.push(text.slice(done, index), h("mark", {}, word));
    done = index + word.length;
  }
  const end = text.indexOf(" ", Math.max(done, start + EXCERPT_LENGTH));
  return [...parts, end < 0 ? text.slice(done) : `${text.slice(done, end)} …`];
}

export class Search {
  private readonly passages = CONTENTS.flatMap(passagesOf).map((each, id) => ({ ...each, id }));
  private readonly index = new MiniSearch<Passage>({
    fields: ["title", "heading", "text"],
    tokenize: (text) => text.match(WORD) ?? [],
    processTerm: indexedTermsOf,
    searchOptions: {
      processTerm: termOf,
      boost: { heading: 3, title: 1.2 },
      boostDocument: (id: number) => SECTION_WEIGHTS[this.passages[id].entry.section] ?? 1,
      prefix: (term) => term.length > 2,
      combineWith: "AND",
    },
  });

  constructor() {
    this.index.addAll(this.passages);
  }

  /** The best first. If no section has every word, it allows typing errors, and then any word. */
  results(query: string): HTMLLIElement[] {
    const words = query.slice(0, MAX_QUERY_LENGTH);
    let found = this.index.search(words);
    if (found.length === 0) found = this.index.search(words, { fuzzy: 0.2 });
    if (found.length === 0) found = this.index.search(words, { combineWith: "OR" });
    return found.slice(0, MAX_RESULTS).map(({ id, terms }) => {
      const { entry, anchor, heading, text } = this.passages[id];
      const title = anchor ? `${entry.title} › ${heading}` : entry.title;
      return h(
        "li",
        {},
        h("a", { href: hashOf(entry.name, anchor) }, title),
        h("small", {}, entry.section),
        h("p", {}, ...excerpt(text, terms)),
      );
    });
  }
}
