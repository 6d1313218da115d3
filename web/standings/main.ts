import "../common/base.css";
import "../report/style.css";
import "./style.css";
import { h } from "../common/dom";
import { results } from "./data";
import { matchesSection } from "./matches";
import { headToHeadSection, standingsSection } from "./ranking";

const { world, ranking, entries, matches, unplayed } = results;
const sections = [standingsSection(), headToHeadSection(), matchesSection()];
const links = sections.map(
  (section) => section && h("a", { href: `#${section.id}` }, section.firstChild!.textContent!),
);
const about = [
  ranking === "swiss" ? "Swiss system" : "Round robin",
  `${entries.length} entries`,
  `${matches.length} matches`,
];

document.title = `Standings · ${world} · Hamlet`;
document.body.append(
  h("nav", {}, ...links),
  h(
    "main",
    {},
    h("h1", {}, `A tournament in ${world}`),
    h("p", { class: "note" }, about.join(" · ")),
    unplayed !== "" && h("p", { class: "warning" }, `Partial: ${unplayed}.`),
    ...sections,
  ),
);
