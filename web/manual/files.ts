// The site's texts, and the resolving of links between them.
import { CONTENTS, hashOf } from "../common/manual";
import type { Addresses } from "../common/markdown";

/** Each text by its path in the checkout. cmake/build_manual.mjs puts them here. */
declare const MANUAL_TEXTS: Record<string, string>;

const TEXTS = new Map(Object.entries(MANUAL_TEXTS));
const INDEX = "docs/README.md";
const PATHS = new Map([["", INDEX], ...CONTENTS.map(({ name, path }) => [name, path] as const)]);
const NAMES = new Map([...PATHS].map(([name, path]) => [path, name]));

/** The index has the empty name. A file that is no page of the manual is named by its path. */
const pathOf = (name: string): string => PATHS.get(name) ?? name;

export function markdownOf(name: string): string | undefined {
  const path = pathOf(name);
  const text = TEXTS.get(path);
  if (text === undefined) return undefined;
  if (path.endsWith(".md")) return text.replace(/^ *<!--.*-->$/gm, "");
  const fence = "`".repeat(9);
  return `# \`${path}\`\n\n${fence}\n${text.trimEnd()}\n${fence}`;
}

export function addressesIn(name: string): Addresses {
  const resolve = (address: string): URL => new URL(address, `file:///${pathOf(name)}`);
  return {
    link(address) {
      const { pathname, hash } = resolve(address.startsWith("docs/") ? `/${address}` : address);
      const path = pathname.slice(1);
      return TEXTS.has(path) ? hashOf(NAMES.get(path) ?? path, hash.slice(1)) : undefined;
    },
    image: (address) => resolve(address).pathname.slice(1),
  };
}
