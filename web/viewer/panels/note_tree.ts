import { h } from "../../common/dom";
import type { Value } from "../model/data";
import { shortened } from "../model/text";

type Tree = Map<string, { value?: Value; branches: Tree }>;

function treeOf(notes: Map<string, Value>): Tree {
  const root: Tree = new Map();
  for (const [name, value] of [...notes].sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  )) {
    let node: { value?: Value; branches: Tree } = { branches: root };
    for (const part of name.split(".")) {
      if (!node.branches.has(part)) node.branches.set(part, { branches: new Map() });
      node = node.branches.get(part)!;
    }
    node.value = value;
  }
  return root;
}

/** An agent's notes, nested by the dots in their names. It remembers which are folded. */
export class NoteTree {
  private readonly folded = new Set(["flare", "mark", "attention", "learned"]);

  draw(notes: Map<string, Value>): HTMLElement[] {
    return this.branches(treeOf(notes), "");
  }

  private branches(tree: Tree, above: string): HTMLElement[] {
    return [...tree].map(([name, { value, branches }]) => {
      const path = above + name;
      const text = Array.isArray(value)
        ? shortened(`[${value.join(", ")}]`, 120)
        : String(value ?? "");
      // A belief such as "at(3,4)" names itself.
      const key = text.startsWith(`${name}(`) || text === name ? "" : `${name} `;
      const words = [h("span", { class: "key" }, key), h("span", {}, text)];
      if (branches.size === 0) return h("div", { class: "leaf" }, ...words);
      const branch = h(
        "details",
        { class: "branch", open: !this.folded.has(path) },
        h("summary", {}, ...words),
        ...this.branches(branches, `${path}.`),
      );
      branch.addEventListener("toggle", () =>
        branch.open ? this.folded.delete(path) : this.folded.add(path),
      );
      return branch;
    });
  }
}
