// The manual's table of contents, and the addresses of its pages.
import index from "../../docs/README.md";

export interface Entry {
  /** The file's name without `.md`. No two pages share one. */
  name: string;
  path: string;
  title: string;
  summary: string;
  section: string;
  group: string;
}

function readIndex(): Entry[] {
  const entries: Entry[] = [];
  let [section, group] = ["", ""];
  for (const line of index.split("\n")) {
    if (line.startsWith("## ")) [section, group] = [line.slice(3), ""];
    if (line.startsWith("### ")) group = line.slice(4);
    const [, title, path, name, summary] =
      /^\| \[(.*?)\]\((\w+\/([\w-]+)\.md)\) \| (.*) \|$/.exec(line) ?? [];
    if (name) entries.push({ name, path: `docs/${path}`, title, summary, section, group });
  }
  return entries;
}

export const CONTENTS = readIndex();

/** The part of the manual's address that leads to a page, and perhaps to one of its headings. */
export const hashOf = (name: string, anchor = ""): string => `#${name}${anchor && `:${anchor}`}`;
