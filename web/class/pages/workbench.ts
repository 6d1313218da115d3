// Where a student writes a bot, and runs it.
import type { Refusal } from "../../common/access";
import { button, h, redraw, type Child } from "../../common/dom";
import { get, pause, post, send } from "../model/api";
import type { ActivityData, Language, Run, RunKind, WorldData } from "../model/data";
import { errorsIn } from "../model/errors";
import { datesOf, titleOf } from "../model/words";
import { DraftPane } from "../parts/draft_pane";
import { ownMachine } from "../parts/own_machine";
import { Workspace } from "../parts/workspace";
import { followWorld } from "../parts/world_view";
import type { Page, PageContext } from "./page";

const KEYS = "Ctrl+Enter runs it. Escape and then Tab leaves the editor.";
const VISITOR_STATES = {
  starting: "Your bot is starting…",
  playing: "Your bot is in the world.",
  left: "Your bot has left. It comes back in the next round.",
  failed: "Your bot has stopped.",
};

let copied: { language: Language; code: string } | undefined;

/** Opens the activity with that code in the editor, as a step that can be undone. */
export function editWith(activity: number, language: Language, code: string): void {
  copied = { language, code };
  location.hash = `activity=${activity}`;
}

class Workbench {
  readonly element: HTMLElement;
  private readonly workspace: Workspace;
  private readonly pane: DraftPane;
  private readonly path: string;
  private readonly rival: HTMLSelectElement;
  /** The run whose result is awaited or shown. */
  private followed = 0;

  constructor(
    private readonly context: PageContext,
    private readonly activity: ActivityData,
  ) {
    const { room, shown } = context;
    this.path = `activities/${activity.id}`;
    this.workspace = new Workspace(activity, room.me.id, shown);
    this.pane = new DraftPane(this.workspace.editor, room.me.scope, activity, shown);
    this.rival = h(
      "select",
      { "aria-label": "Rival" },
      ...activity.references.map((value) =>
        h("option", { value }, value.replace("reference/", "v ")),
      ),
      h("option", { value: "" }, "v itself"),
    );
    const actions = this.actions();
    const mayPlay = room.can_run && (activity.is_open || room.me.rank === "teacher");
    for (const action of actions) action.disabled = !mayPlay;
    const { choice, status, restart } = this.pane;
    const tools: Child[] = [...actions, choice, restart, status];
    const hasKit = activity.kind !== "ladder" && room.me.rank === "student";
    const kit = ownMachine(activity, room.bot_port, () => this.pane.draft.save());
    this.element = this.workspace.build(
      tools,
      () => this.pane.bot.language,
      ...(hasKit ? [{ name: "Own machine", content: kit }] : []),
    );
    if (!room.can_run)
      this.workspace.fault.set("this server cannot run bots, so play from your own machine");
    else if (!mayPlay)
      this.workspace.fault.set(`${datesOf(activity)}. You can still read your code and your runs`);

    const onKey = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "s") void this.pane.draft.save();
      else actions[0].click();
    };
    addEventListener("keydown", onKey, { signal: shown });
  }

  start(): void {
    const { workspace, activity, context } = this;
    if (copied) {
      this.pane.open(copied.language);
      this.pane.replace(copied.code);
    }
    workspace.result.say(
      copied ? "That run's code is now your draft. Undo brings back what was here." : KEYS,
    );
    if (activity.kind === "world") {
      followWorld(
        activity.id,
        workspace.viewer,
        context.shown,
        (world) => this.showVisitor(world),
        workspace.fault.set,
      );
    } else {
      if (!copied) this.showLatest();
      // A run on the student's own machine may have ended meanwhile.
      addEventListener("focus", () => this.showLatest(), { signal: context.shown });
    }
    copied = undefined;
  }

  private actions(): (HTMLButtonElement | HTMLSelectElement)[] {
    const action = (
      label: string,
      title: string,
      work: () => Promise<unknown>,
      look = "",
    ): HTMLButtonElement =>
      button(label, () => this.workspace.fault.attempt(work), { title, class: look });
    const visitor = `${this.path}/visitor`;
    switch (this.activity.kind) {
      case "lesson":
        return [
          action("Run", "Play it on a fresh seed (Ctrl+Enter)", () => this.run("run"), "primary"),
          action(
            "Hand in",
            "Have it marked on your teacher's hidden seeds. Your best hand-in counts.",
            () => this.run("hand-in"),
          ),
        ];
      case "ladder":
        return [
          action(
            "Challenge",
            "Play one match (Ctrl+Enter)",
            () => this.run("challenge"),
            "primary",
          ),
          this.rival,
          action("Enter the ladder", "In place of your last entry", () => this.enter()),
        ];
      default:
        return [
          action(
            "Send in",
            "Start this bot in the world (Ctrl+Enter)",
            () => post(visitor, this.pane.bot),
            "primary",
          ),
          action("Call back", "Take your bot out", () => send("DELETE", visitor)),
        ];
    }
  }

  private async run(kind: RunKind, seed?: number, bot = this.pane.bot): Promise<Run | void> {
    void this.pane.draft.save();
    this.workspace.editor.mark([]);
    const rival = kind === "challenge" ? this.rival.value : "";
    const run = await this.follow(
      await post<Run>(`${this.path}/runs`, { kind, seed, rival, ...bot }),
    );
    // On a phone it is below the editor.
    this.workspace.result.element.firstElementChild?.scrollIntoView({ block: "nearest" });
    return run;
  }

  /** After a trial match, so that a bot that crashes does not replace one that plays. */
  private async enter(): Promise<void> {
    const { bot } = this.pane;
    const trial = await this.run("challenge", undefined, bot);
    if (!trial || trial.result?.teams?.find((team) => team.is_own)?.forfeit !== false) {
      throw new Error("your bot was not entered, since it did not finish a trial match");
    }
    await post(`${this.path}/entries`, bot);
    this.workspace.result.say("Your bot is on the ladder. It plays whenever the server has time.");
    this.workspace.select("Ladder");
  }

  private showLatest(): void {
    void this.workspace.runs
      .refresh()
      .then(
        async (latest) =>
          latest && latest.id > this.followed && this.follow(await get<Run>(`runs/${latest.id}`)),
      )
      .catch(() => undefined);
  }

  private async follow(first: Run): Promise<Run | void> {
    const { result, fault, runs } = this.workspace;
    if (first.id <= this.followed) return;
    this.followed = first.id;
    const isFollowed = (): boolean => this.followed === first.id && !this.context.shown.aborted;
    const stop = button("Stop", () => fault.attempt(() => send("DELETE", `runs/${first.id}`)));
    let run = first;
    while ((!run.is_done || run.is_kept_for_later) && isFollowed()) {
      const doing = run.kind === "hand-in" ? "Marking your hand-in…" : "Running…";
      if (run.is_kept_for_later) {
        result.show(run);
        await pause(2000);
      } else {
        result.say(run.place! > 2 ? `Waiting, behind ${run.place! - 1} others…` : doing, stop);
      }
      try {
        run = await get<Run>(`runs/${run.id}?wait=1`);
      } catch (error) {
        if (!isFollowed()) return;
        if ((error as Refusal).status === 404) return result.say("Stopped.");
        result.say("The server does not answer. Your run is kept, and this page goes on trying.");
        await pause(2000);
      }
    }
    if (!isFollowed()) return;
    const seed = run.result?.replays?.[0]?.seed;
    const kind = run.kind === "own" ? "run" : run.kind;
    const again = (): void => fault.attempt(() => this.run(kind, seed));
    const title = "Play your present code in the same world as this run";
    result.show(
      run,
      undefined,
      seed !== undefined && kind !== "hand-in" && button("Same seed again", again, { title }),
    );
    if (runs.element.offsetParent) runs.onShow();
    return run;
  }

  private showVisitor({ visitor }: WorldData): void {
    const { result, editor } = this.workspace;
    redraw(result.element, visitor, () => {
      const errors =
        visitor?.state === "failed" ? errorsIn(visitor.output, this.pane.bot.language) : [];
      editor.mark(errors);
      queueMicrotask(
        () => (result.element.scrollTop = errors.length ? 0 : result.element.scrollHeight),
      );
      return [
        h("p", { class: "hint", role: "status" }, visitor ? VISITOR_STATES[visitor.state] : KEYS),
        result.errorList(errors),
        visitor?.output && h("pre", {}, visitor.output),
      ];
    });
  }
}

export async function workbenchPage(context: PageContext): Promise<Page> {
  const activity = await get<ActivityData>(`activities/${context.asked.get("activity")}`);
  context.shown.throwIfAborted();
  const bench = new Workbench(context, activity);
  return { title: titleOf(activity), element: bench.element, onShown: () => bench.start() };
}
