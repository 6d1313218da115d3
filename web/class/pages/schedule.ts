// What the teacher opens, and when.
import { form, h, setText, show } from "../../common/dom";
import { get, post } from "../model/api";
import type { Activity, ClassData } from "../model/data";
import { titleOf } from "../model/words";
import { FaultLine, headings, link, scrolling } from "../parts/widgets";
import type { Page, PageContext } from "./page";

/** As a field for a date and time has it, in this browser's zone. */
function localTime(seconds: number | null): string {
  if (seconds === null) return "";
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

function stateOf({ hidden, fault, has_opened, is_open }: Activity): string {
  if (fault) return `Cannot be read: ${fault}`;
  if (hidden) return "Hidden";
  return is_open ? "Open" : has_opened ? "Closed" : "Not yet open";
}

function rowOf(activity: Activity): HTMLElement {
  const title = titleOf(activity);
  const state = h("span", { role: "status" }, stateOf(activity));
  const fault = new FaultLine();
  const change = (body: object): void =>
    fault.attempt(async () =>
      setText(state, stateOf(await post<Activity>(`activities/${activity.id}`, body))),
    );
  const time = (key: "opens" | "closes"): HTMLElement => {
    const input = h("input", {
      type: "datetime-local",
      value: localTime(activity[key]),
      "aria-label": `${title} ${key}`,
    });
    // Not on each change, since a year that is half typed would close the lesson.
    let saved = input.value;
    const save = (): void => {
      if (input.validity.badInput) return fault.set("give both the date and the time");
      if (input.value === saved && fault.element.textContent === "") return;
      saved = input.value;
      change({ [key]: saved ? new Date(saved).getTime() / 1000 : null });
    };
    input.addEventListener("blur", save);
    input.addEventListener("keydown", (event) => event.key === "Enter" && save());
    return h("td", {}, input);
  };
  const listed = h("input", {
    type: "checkbox",
    checked: !activity.hidden,
    "aria-label": `${title} is listed`,
    onchange: () => change({ hidden: !listed.checked }),
  });
  const seeds =
    activity.kind === "lesson" &&
    h("details", {}, h("summary", {}, "Hidden seeds"), h("code", {}, activity.seeds!.join(",")));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, link(`#activity=${activity.id}`, title)),
    h("td", {}, listed),
    time("opens"),
    time("closes"),
    h("td", {}, state, fault.element),
    h("td", {}, seeds),
  );
}

export async function schedulePage({ room }: PageContext): Promise<Page> {
  const body = h("tbody", {}, ...room.activities.map(rowOf));
  const worlds = await get<string[]>("worlds");
  const fault = new FaultLine();
  const kind = h(
    "select",
    { "aria-label": "What to add" },
    h("option", { value: "lesson" }, "A lesson of my own"),
    h("option", { value: "ladder" }, "A ladder"),
    h("option", { value: "world" }, "A shared world"),
  );
  const source = h("input", {
    required: true,
    list: "worlds",
    "aria-label": "Folder or world",
    placeholder: "A folder on the server, or a built-in world",
  });
  const outcome = h("p", { role: "status" });
  const add = async (): Promise<void> => {
    setText(outcome, "");
    const added = await post<Activity>("activities", {
      kind: kind.value,
      source: source.value.trim(),
    });
    setText(outcome, `“${titleOf(added)}” is in the table below. ${stateOf(added)}.`);
    source.value = "";
    show(body, ...(await get<ClassData>("class")).activities.map(rowOf));
  };
  const element = h(
    "main",
    { class: "sheet" },
    form(
      () => fault.attempt(add),
      { class: "adding" },
      h("h2", {}, "Add"),
      h("div", { class: "row tools" }, kind, source, h("button", { class: "primary" }, "Add")),
      h("datalist", { id: "worlds" }, ...worlds.map((value) => h("option", { value }))),
      fault.element,
      outcome,
    ),
    h(
      "p",
      { class: "hint" },
      "With no dates, it is open. Once it has closed, students can read their work, and can neither run nor hand in. A title leads to the students' page, where you can try it.",
    ),
    scrolling(
      "Lessons",
      h(
        "table",
        { class: "grid" },
        headings("Title", "Listed", "Opens", "Closes", "Now", "Hand-ins"),
        body,
      ),
    ),
  );
  return { title: "Lessons", element };
}
