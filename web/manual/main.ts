// The manual as a site. The part of the address after # says what to show, so it needs no server.
import "../common/base.css";
import "../common/prose.css";
import "./style.css";
import { button, h, show, type Child } from "../common/dom";
import { CONTENTS, hashOf } from "../common/manual";
import { typeset } from "../common/markdown";
import { addressesIn, markdownOf } from "./files";
import { Search } from "./search";

const SEARCH = "search";

const field = h("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
const menuButton = button("Contents", () => setMenu(!isMenuOpen()), { class: "menu-button" });
const menu = h("nav", { "aria-label": "Contents" });
const main = h("main", { tabindex: -1 });
const bar = h(
  "header",
  { class: "bar" },
  menuButton,
  h("a", { class: "home", href: "#" }, "Hamlet", h("small", {}, "Manual")),
  h("form", { role: "search", onsubmit: openFirstResult }, field),
);
/** Made at the first search, since that takes a moment. */
let search: Search | undefined;

const isMenuOpen = (): boolean => menuButton.ariaExpanded === "true";

function setMenu(isOpen: boolean): void {
  menuButton.ariaExpanded = String(isOpen);
  menu.classList.toggle("open", isOpen);
}

/** A page's name, and a heading's anchor or the words to search for. */
function readAddress(): [name: string, detail: string] {
  const text = new URLSearchParams(`=${location.hash.slice(1)}`).get("") ?? "";
  const [name, ...rest] = text.split(":");
  return [name, rest.join(":")];
}

function showMenu(current: string): void {
  const headings = [...main.querySelectorAll<HTMLElement>("h2")].map(({ dataset, textContent }) =>
    h("a", { class: "heading", href: hashOf(current, dataset.anchor) }, textContent),
  );
  const items = CONTENTS.flatMap(({ name, title, section, group }, i): Child[] => [
    section !== CONTENTS[i - 1]?.section && h("h2", {}, section),
    group !== "" && group !== CONTENTS[i - 1]?.group && h("h3", {}, group),
    h("a", { href: hashOf(name), "aria-current": name === current && "page" }, title),
    ...(name === current ? headings : []),
  ]);
  const { scrollTop } = menu;
  show(menu, ...items);
  menu.scrollTop = scrollTop;
  const top = menu.querySelector<HTMLElement>("[aria-current]")?.offsetTop ?? scrollTop;
  if (top < scrollTop || top > scrollTop + menu.clientHeight - 50) menu.scrollTop = top - 100;
}

function showResults(query: string): void {
  const results = (search ??= new Search()).results(query);
  const none = query.trim() ? `Nothing in the manual matches “${query}”.` : "Type what to find.";
  show(
    main,
    h("h1", {}, "Search"),
    h("p", { role: "status" }, results.length > 0 ? "The best matches first." : none),
    h("ol", { class: "results", "aria-label": "Results" }, ...results),
  );
}

function showPage(name: string): void {
  const missing = "# Page not found\n\nTry the search, or [the contents](/docs/README.md).";
  const page = typeset(markdownOf(name) ?? missing, addressesIn(name));
  for (const heading of page.querySelectorAll<HTMLElement>("h2, h3, h4")) {
    const href = hashOf(name, heading.dataset.anchor);
    heading.append(h("a", { class: "anchor", href, "aria-hidden": "true", tabindex: -1 }));
  }
  // A screenshot is small on a phone, so it opens by itself.
  for (const image of page.querySelectorAll("img")) {
    const link = h("a", { href: image.getAttribute("src")! });
    image.replaceWith(link);
    link.append(image);
  }
  show(main, page);
}

function route(): void {
  const [name, detail] = readAddress();
  const query = name === SEARCH ? detail : "";
  if (field.value !== query) field.value = query;
  if (name === SEARCH) showResults(query);
  else showPage(name);
  document.title = name ? `${main.querySelector("h1")?.textContent} · Hamlet` : "The Hamlet manual";
  setMenu(false);
  showMenu(name);

  const heading = detail && main.querySelector(`[data-anchor="${CSS.escape(detail)}"]`);
  // Not by scrollIntoView, which would scroll the class's page round this one as well.
  const top = heading ? scrollY + heading.getBoundingClientRect().top - bar.offsetHeight - 12 : 0;
  scrollTo(0, history.state?.scrollY ?? top);
}

function openFirstResult(event: Event): void {
  event.preventDefault();
  main.querySelector<HTMLElement>(".results a")?.click();
}

/** So that Back returns to this spot. */
const rememberScroll = (): void => history.replaceState({ scrollY }, "");

field.addEventListener("input", () => {
  const hash = hashOf(SEARCH, encodeURIComponent(field.value));
  if (readAddress()[0] === SEARCH) history.replaceState(null, "", hash);
  else {
    rememberScroll();
    history.pushState(null, "", hash);
  }
  route();
});
addEventListener("click", ({ target }) => {
  const link = (target as Element).closest("a");
  if (link?.href !== location.href) return void (link && rememberScroll());
  // No hashchange will come.
  history.replaceState(null, "");
  route();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") setMenu(false);
  if (event.key !== "/" || event.target === field) return;
  event.preventDefault();
  field.focus();
});
addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
});
addEventListener("pagehide", rememberScroll);

document.documentElement.classList.toggle("framed", parent !== window);
history.scrollRestoration = "manual";
show(document.body, bar, menu, main);
route();
