// All of the page is built here from nodes, so that a user's text can only ever be text.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  show(element, ...children);
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces the children, leaving those that stay in place, where they keep the focus. */
export function show(parent: Element, ...children: Child[]): void {
  const wanted = children
    .filter((child) => child !== false && child !== undefined)
    .map((child) => (typeof child === "string" ? new Text(child) : child));
  const kept = new Set(wanted);
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, i) => {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
  });
}

const drawn = new WeakMap<Element, string>();

/** Builds the children again only if what they are made of has changed. */
export function redraw(parent: Element, madeOf: unknown, build: () => Child[]): void {
  const key = JSON.stringify(madeOf) ?? "";
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  show(parent, ...build());
}

export function setText(element: Element, text: string): void {
  redraw(element, text, () => [text]);
}

export function setPressed(element: Element, pressed: boolean): void {
  element.setAttribute("aria-pressed", String(pressed));
}

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  back: "M7 6v12M18 6l-8 6 8 6z",
  forward: "M17 6v12M6 6l8 6-8 6z",
  earlier: "M12 7l-5 5 5 5M18 7l-5 5 5 5",
  later: "M12 7l5 5-5 5M6 7l5 5-5 5",
  link: "M10 14a4 4 0 0 0 5.7 0l3-3a4 4 0 0 0-5.700-5.700l-1 1M14 10a4 4 0 0 0-5.700 0l-3 3a4 4 0 0 0 5.700 5.700l1-1",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  left: "M4 5h16v14H4zM10 5v14",
  right: "M4 5h16v14H4zM14 5v14",
  enlarge: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  help: "M9 9a3 3 0 1 1 4.500 2.600c-1 .6-1.500 1.200-1.500 2.400M12 18v.1",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const attributes = { class: `icon ${name}-icon`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function button(
  label: Child,
  onclick: () => void,
  more: Attributes = {},
): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...more }, label);
}

export function iconButton(
  name: keyof typeof ICONS,
  label: string,
  onclick: () => void,
): HTMLButtonElement {
  return button(icon(name), onclick, { class: "square", title: label, "aria-label": label });
}

export function form(
  onsubmit: () => void,
  attributes: Attributes,
  ...children: Child[]
): HTMLFormElement {
  const submit = (event: Event): void => {
    event.preventDefault();
    onsubmit();
  };
  return h("form", { ...attributes, onsubmit: submit }, ...children);
}

/** Keeps the choice, if it is still among them. */
export function setOptions(
  select: HTMLSelectElement,
  options: [value: string, label: string][],
): void {
  const chosen = select.value;
  redraw(select, options, () =>
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** A modal dialog that is gone once it closes. */
export function openDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const close = button("×", () => dialog.close(), { class: "square close", "aria-label": "Close" });
  show(dialog, h("h2", {}, title), ...children, close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function download(name: string, content: Blob): void {
  h("a", { href: URL.createObjectURL(content), download: name }).click();
}
