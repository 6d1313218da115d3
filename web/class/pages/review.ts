// Code that is only to be read: a run, a match, or for the teacher a student's draft.
import { button, h } from "../../common/dom";
import { get } from "../model/api";
import { LANGUAGE_NAMES, type ActivityData, type Run } from "../model/data";
import { dateOf, nameOf, titleOf } from "../model/words";
import { firstLanguage } from "../parts/draft_pane";
import { link } from "../parts/widgets";
import { Workspace } from "../parts/workspace";
import type { Page, PageContext } from "./page";
import { editWith } from "./workbench";

export async function runPage({ room, asked, shown }: PageContext): Promise<Page> {
  const path = asked.has("match")
    ? `matches/${Number(asked.get("match"))}`
    : `runs/${Number(asked.get("run"))}`;
  let run = await get<Run>(path);
  const student = run.student ?? room.me.id;
  const activity = await get<ActivityData>(`activities/${run.activity}?student=${student}`);
  const workspace = new Workspace(activity, student, shown);
  const language = run.language || "py";
  const whyNoCode =
    run.kind === "match"
      ? "Only its authors and the teacher see a bot's code."
      : "Its code stayed on the machine that it ran on.";
  workspace.editor.open(run.code, language);
  const isOwn = student === room.me.id;
  const name = nameOf(run);
  const element = workspace.build(
    [
      h(
        "p",
        {},
        h("b", {}, isOwn ? name : `${run.author}: ${name}`),
        h("small", {}, ` ${dateOf(run.started)}`),
        !run.code && h("small", {}, ` · ${whyNoCode}`),
      ),
      run.code && button("Copy into my draft", () => editWith(activity.id, language, run.code)),
      isOwn
        ? link(`#activity=${activity.id}`, "Back to my draft")
        : link(`#activity=${activity.id}&student=${student}`, "Their draft"),
    ],
    () => language,
  );
  const showResult = async (): Promise<void> => {
    workspace.result.say("Running…");
    while (!run.is_done && !shown.aborted) run = await get<Run>(`${path}?wait=1`);
    workspace.result.show(run, asked.has("tick") ? Number(asked.get("tick")) : undefined);
  };
  const onShown = (): void => {
    workspace.select(run.kind === "match" ? "Ladder" : "Runs");
    workspace.fault.attempt(showResult);
  };
  return { title: titleOf(activity), element, onShown };
}

export async function studentsDraftPage({ asked, shown }: PageContext): Promise<Page> {
  const student = Number(asked.get("student"));
  const activity = await get<ActivityData>(
    `activities/${Number(asked.get("activity"))}?student=${student}`,
  );
  const { language, draft, starter } = firstLanguage(activity.languages);
  const workspace = new Workspace(activity, student, shown);
  workspace.editor.open(draft?.code ?? starter, language);
  const about = draft
    ? ` ${LANGUAGE_NAMES[language]}, saved ${dateOf(draft.saved)}`
    : " They have not changed the starter.";
  const element = workspace.build(
    [h("p", {}, h("b", {}, `${activity.student}: draft`), h("small", {}, about))],
    () => language,
  );
  workspace.result.say("A run in the list leads to its code, mark and replay.");
  return {
    title: titleOf(activity),
    element,
    onShown: () => activity.kind !== "world" && workspace.select("Runs"),
  };
}
