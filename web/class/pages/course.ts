import { h } from "../../common/dom";
import { hasFullMarks, type Activity } from "../model/data";
import { count, datesOf, titleOf } from "../model/words";
import { link } from "../parts/widgets";
import type { Page, PageContext } from "./page";

function progressOf({ mark, kind }: Activity): string {
  if (kind !== "lesson")
    return kind === "ladder" ? "Your bot against the class's" : "All play together";
  if (!mark) return "Not started";
  const handedIn =
    mark.handed_in === null
      ? "Not handed in"
      : `Handed in: ${mark.handed_in} of ${mark.handed_in_out_of}`;
  return `${handedIn} · best of ${count(mark.runs, "run")}: ${mark.best}`;
}

export function coursePage({ room }: PageContext): Page {
  const card = (activity: Activity): HTMLElement => {
    const title = titleOf(activity);
    const isDone = activity.mark && hasFullMarks(activity.mark);
    return h(
      "li",
      { class: `${isDone ? "done" : ""} ${activity.id === room.featured ? "featured" : ""}` },
      h("h2", {}, activity.has_opened ? link(`#activity=${activity.id}`, title) : title),
      activity.has_opened && h("p", {}, progressOf(activity)),
      h(
        "p",
        { class: "hint" },
        [activity.id === room.featured && "Today's", datesOf(activity)].filter(Boolean).join(" · "),
      ),
    );
  };
  const nothing =
    room.activities.length === 0 && h("p", { class: "empty" }, "Nothing is open yet.");
  return {
    title: "Course",
    element: h(
      "main",
      { class: "sheet" },
      nothing,
      h("ul", { class: "cards" }, ...room.activities.map(card)),
    ),
  };
}
