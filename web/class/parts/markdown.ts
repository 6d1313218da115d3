import MarkdownIt from "markdown-it";
import { h } from "../../common/dom";

const parser = new MarkdownIt({ html: false });

export interface Links {
  /** What a link to a page of the manual does, if the page is at hand. */
  manual(page: string, section: string): (() => void) | undefined;
  images?: Record<string, string>;
}

function linkToManual(link: HTMLAnchorElement, address: string, links: Links): boolean {
  const [, page, section] = /^(?:(?:.*\/)?([\w-]+)\.md)?(?:#(.*))?$/.exec(address) ?? [];
  const open = (page ?? section) && links.manual(page ?? "", section ?? "");
  if (!open) return false;
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    open();
  });
  return true;
}

/** HTML in the text stays text. */
export function typeset(markdown: string, links: Links): HTMLElement {
  const { body } = new DOMParser().parseFromString(parser.render(markdown), "text/html");
  for (const link of body.querySelectorAll("a")) {
    const address = link.getAttribute("href") ?? "";
    if (/^https?:/i.test(address)) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else if (!linkToManual(link, address, links)) link.replaceWith(...link.childNodes);
  }
  for (const code of body.querySelectorAll(":not(pre, a) > code")) {
    const link = h("a", {}, code.cloneNode(true));
    if (code.textContent.endsWith(".md") && linkToManual(link, code.textContent, links)) {
      code.replaceWith(link);
    }
  }
  for (const image of body.querySelectorAll("img")) {
    const data = links.images?.[decodeURI(image.getAttribute("src") ?? "")];
    if (data) image.src = data;
    else image.replaceWith(image.alt);
  }
  for (const heading of body.querySelectorAll<HTMLElement>("h1, h2, h3")) {
    const words = heading.textContent.toLowerCase().replace(/[^\w -]/g, "");
    heading.dataset.section = words.replaceAll(" ", "-");
  }
  for (const wide of body.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  return h("div", { class: "prose" }, ...body.childNodes);
}
