import MarkdownIt from "markdown-it";
import { h } from "./dom";

const parser = new MarkdownIt({ html: false });

/** What becomes of the addresses in a text. Where one gives nothing, only its words are shown. */
export interface Addresses {
  /** For any link but one to the web: its new address, or what a click on it does. */
  link(address: string): string | (() => void) | undefined;
  image(address: string): string | undefined;
}

export interface Section {
  heading: string;
  /** Its words, without markup. */
  text: string;
}

/** As GitHub makes it, so that links work both there and here. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** One for each heading. */
export function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [];
  parser.parse(markdown, {}).forEach(({ type, content, children }, i, tokens) => {
    if (type !== "inline" && type !== "fence") return;
    const words = children?.map((part) => (part.type === "softbreak" ? " " : part.content));
    const text = words?.join("") ?? content;
    const parent = tokens[i - 1]?.type;
    const gap = parent === "td_open" || parent === "th_open" ? " · " : " ";
    if (parent === "heading_open") sections.push({ heading: text, text: "" });
    else if (text && sections.length > 0) sections.at(-1)!.text += text + gap;
  });
  return sections;
}

function connect(link: HTMLAnchorElement, address: string, addresses: Addresses): boolean {
  const target = addresses.link(address);
  if (!target) return false;
  link.href = typeof target === "string" ? target : "#";
  if (typeof target === "function") {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      target();
    });
  }
  return true;
}

/** HTML in the text stays text. */
export function typeset(markdown: string, addresses: Addresses): HTMLElement {
  const { body } = new DOMParser().parseFromString(parser.render(markdown), "text/html");
  for (const link of body.querySelectorAll("a")) {
    const address = link.getAttribute("href") ?? "";
    if (/^https?:/i.test(address)) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else if (!connect(link, address, addresses)) link.replaceWith(...link.childNodes);
  }
  for (const code of body.querySelectorAll(":not(pre, a) > code")) {
    const link = h("a", {}, code.cloneNode(true));
    if (/^docs\/.*\.md$/.test(code.textContent) && connect(link, code.textContent, addresses)) {
      code.replaceWith(link);
    }
  }
  for (const image of body.querySelectorAll("img")) {
    const source = addresses.image(decodeURI(image.getAttribute("src") ?? ""));
    if (source) image.src = source;
    else image.replaceWith(image.alt);
  }
  for (const heading of body.querySelectorAll<HTMLElement>("h1, h2, h3, h4")) {
    heading.dataset.anchor = anchorOf(heading.textContent);
  }
  for (const wide of body.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  return h("div", { class: "prose" }, ...body.childNodes);
}
