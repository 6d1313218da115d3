// What the pages with code share: the text, the viewer, the editor and the result, side by side.
import { h, type Child } from "../../common/dom";
import { typeset } from "../../common/markdown";
import type { ActivityData, Language } from "../model/data";
import { datesOf, titleOf } from "../model/words";
import { Editor } from "./editor";
import { ladderTable } from "./ladder_table";
import { Reference, rulesOf } from "./reference";
import { ResultView } from "./result_view";
import { RunList } from "./run_list";
import { ViewerFrame } from "./viewer_frame";
import { FaultLine, Tabs, type Tab } from "./widgets";

const INTRODUCTIONS = {
  lesson: "",
  ladder:
    "One copy of your program plays each seat of a team. **Challenge** plays one match, which only you " +
    "and your teacher see. **Enter the ladder** puts your bot there, in place of your last.",
  world:
    "The whole class plays here at once. **Send in** starts your bot, which stays until you call it back or the server stops.",
};

function textOf(activity: ActivityData): string {
  const { kind, text, title, seats } = activity;
  if (kind !== "lesson")
    return `# ${titleOf(activity)}\n\n${INTRODUCTIONS[kind]}\n\n${text || rulesOf(title)}`;
  return `${text || `# ${titleOf(activity)}`}\n\n---\n\nIn this world your bot plays ${seats.join(", ")}.`;
}

export class Workspace {
  readonly editor = new Editor();
  readonly viewer = new ViewerFrame();
  readonly result = new ResultView(this.viewer, this.editor);
  readonly fault = new FaultLine();
  readonly runs: RunList;
  private tabs!: Tabs;

  constructor(
    private readonly activity: ActivityData,
    student: number,
    private readonly shown: AbortSignal,
  ) {
    this.runs = new RunList(activity.id, student);
  }

  build(tools: Child[], language: () => Language, ...moreTabs: Tab[]): HTMLElement {
    const { activity, runs } = this;
    const reference = new Reference(() => this.tabs.select("Reference"));
    const text = typeset(textOf(activity), {
      link: (address) => reference.link(address),
      image: (address) => activity.images?.[address],
    });
    if (datesOf(activity)) text.prepend(h("p", { class: "dates" }, datesOf(activity)));
    const tabs: (Tab | false)[] = [
      { name: activity.kind === "lesson" ? "Lesson" : "Rules", content: text },
      activity.kind === "ladder" && {
        name: "Ladder",
        content: ladderTable(activity.id, this.shown),
      },
      {
        name: "Reference",
        content: reference.element,
        onShow: () => reference.showFor(language()),
      },
      activity.kind !== "world" && { name: "Runs", content: runs.element, onShow: runs.onShow },
    ];
    this.tabs = new Tabs([...tabs.filter((tab) => tab !== false), ...moreTabs]);
    const code = h(
      "section",
      { class: "code", "aria-label": "Your bot" },
      h("div", { class: "row tools" }, ...tools),
      this.fault.element,
      this.editor.element,
    );
    return h(
      "main",
      { class: "workspace" },
      this.tabs.element,
      code,
      this.viewer.element,
      this.result.element,
    );
  }

  select(tab: string): void {
    this.tabs.select(tab);
  }
}
