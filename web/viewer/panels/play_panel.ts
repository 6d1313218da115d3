import {
  button,
  form,
  h,
  openDialog,
  redraw,
  setOptions,
  setText,
  show,
  type Child,
} from "../../common/dom";
import { line } from "../model/line";
import { TICKS_PER_SECOND, type Value } from "../model/data";
import { AS_PERSON, isPerson, type Figure } from "../model/scene";
import type { Entry } from "../model/story";
import { spaced } from "../model/text";
import type { Viewer } from "../model/viewer";

/** How long a proposal stands if a person made it, and if a bot did, by the default of the SDKs. */
const ANSWER_TICKS = { person: 60 * TICKS_PER_SECOND, bot: 5 * TICKS_PER_SECOND };
/** Of that time, what the proposal and the answer spend on their way. */
const TRAVEL_TICKS = 3;
const REMEMBERED_TICKS = 300 * TICKS_PER_SECOND;
const FAILURE_TICKS = 4 * TICKS_PER_SECOND;
const CHOOSE_FIRST = "First choose whom you mean: click them, or pick them from the list.";
const SMILIES = Object.entries({
  glad: ":-)",
  sad: ":-(",
  fond: ":-*",
  cold: ">:@",
  angry: "#!",
  afraid: ":-O",
});

const distance = (a: number[], b: number[]): number =>
  Math.hypot(...a.map((units, i) => units - b[i]));

/** Why one of the player's own lines or deeds came to nothing, if it did. */
function failureOf({ kind, sentence, unheardBy, lostBy }: Entry): string {
  if (kind === "failed") return `${sentence}.`;
  if (unheardBy.length > 0) return `That did not reach ${unheardBy.join(", ")}. Go nearer.`;
  return lostBy.length > 0 ? `That was lost on the way to ${lostBy.join(", ")}.` : "";
}

/** Playing a character. It sends the same lines as any agent. */
export class PlayPanel {
  readonly element = h("section", { class: "play", "aria-label": "Play" });
  private readonly invitation = button("Join the story", () => this.invite(), {
    class: "primary wide",
  });
  private readonly heading = h("b");
  private readonly to = h("select", { "aria-label": "Addressee", onchange: () => this.update() });
  private readonly words = h("input", {
    "aria-label": "Say",
    placeholder: "Say something",
    maxlength: 500,
    autocomplete: "off",
  });
  private readonly questions = h("div", { class: "questions", "aria-live": "polite" });
  private readonly failure = h("p", { class: "fault", role: "status" });
  private readonly things = h("div", { class: "choices" });
  private readonly controls: Child[];
  private questionRows = new Map<Entry, { row: HTMLElement; timeLeft: HTMLElement }>();
  private lastSelected = "";

  constructor(private readonly viewer: Viewer) {
    const { vocabulary, introduction } = viewer;
    const choices = (title: string, buttons: HTMLElement[]): Child =>
      buttons.length > 0 &&
      h(
        "div",
        { class: "choices", role: "group", "aria-label": title },
        h("span", {}, title),
        ...buttons,
      );
    const places = h("select", { "aria-label": "Place" });
    setOptions(
      places,
      introduction.places.map(({ name }) => [name, spaced(name)]),
    );
    const speak = (): void => {
      if (this.words.value.trim()) this.say(this.words.value);
      this.words.value = "";
    };
    const addSmiley = (smiley: string): void => {
      this.words.value = `${this.words.value} ${smiley}`.trim();
      this.words.focus();
    };
    this.controls = [
      h(
        "div",
        { class: "row" },
        this.heading,
        "to",
        this.to,
        button("Leave", () => viewer.play("DISCONNECT"), { "aria-label": "Leave the story" }),
      ),
      this.questions,
      form(speak, { class: "row" }, this.words, h("button", { class: "primary" }, "Send")),
      choices(
        "Tone",
        SMILIES.map(([title, smiley]) => button(smiley, () => addSmiley(smiley), { title })),
      ),
      choices(
        "Act",
        vocabulary.actions.map((action) =>
          button(spaced(action.toLowerCase()), () => this.act(action)),
        ),
      ),
      choices(
        "Propose",
        vocabulary.proposals.map((plan) =>
          button(spaced(plan), () => this.say(`making proposal ${plan}`)),
        ),
      ),
      this.things,
      h(
        "div",
        { class: "row" },
        introduction.places.length > 0 && places,
        introduction.places.length > 0 &&
          button("Walk there", () => viewer.play(line("GOTO", { Place: places.value }))),
        button("Go along", () => this.withAddressee((Name) => line("FOLLOW", { Name })), {
          title: "Keep up with the addressee",
        }),
      ),
      this.failure,
    ];
  }

  focus(): void {
    if (this.viewer.player) this.words.focus();
    else if (this.viewer.open && this.viewer.rights.play) this.invite();
  }

  update(): void {
    const { open, player, cache, selected, rights } = this.viewer;
    if (!open || !player) return show(this.element, open && rights.play && this.invitation);
    show(this.element, ...this.controls);
    setText(this.heading, player);
    const others = this.addressable().filter((name) => name !== player);
    setOptions(this.to, [
      ["", "everyone"],
      ...others.map((name): [string, string] => [name, name]),
    ]);
    if (selected !== this.lastSelected && others.includes(selected)) this.to.value = selected;
    this.lastSelected = selected;

    // A player acts in the present, wherever the playhead is.
    const present = cache.latestScene;
    const own = cache
      .recentEntries(present.tick, FAILURE_TICKS)
      .filter(({ from }) => from === player);
    setText(this.failure, own.map(failureOf).findLast(Boolean) ?? "");
    this.showQuestions();
    const figure = present.find(player);
    if (figure) this.showThings(figure);
  }

  /** In its own view, a character may also call to those whom it has seen or heard before. */
  private addressable(): string[] {
    const { scene, cache, ownView } = this.viewer;
    if (!ownView) return scene.present().map(({ name }) => name);
    const seen = [...scene.figures.values()].map(({ name }) => name);
    const heard = cache.recentEntries(scene.tick, REMEMBERED_TICKS).map(({ from }) => from);
    return [...new Set([...seen, ...heard])].filter(Boolean).sort();
  }

  /** The ticks for which an answer that is sent now still reaches a proposer who is listening. */
  private ticksToAnswer({ from, tick }: Entry): number {
    const { cache, ownView } = this.viewer;
    const proposer = cache.latestScene.find(from);
    if (!proposer && !ownView) return 0;
    const listens =
      proposer && isPerson(proposer)
        ? ANSWER_TICKS.person
        : (cache.minds.get(from)?.answerTicks ?? ANSWER_TICKS.bot);
    // At a greater speed, more ticks pass while the page and the answer are delayed.
    const { last, speed } = cache.status;
    return tick + listens - TRAVEL_TICKS - Math.ceil(speed) - last;
  }

  private showQuestions(): void {
    const { player, cache } = this.viewer;
    const open = new Map<string, Entry>();
    for (const entry of cache.recentEntries(cache.status.last, REMEMBERED_TICKS)) {
      const { kind, from, to, subject, lostBy, unheardBy } = entry;
      const reached = to.includes(player) && ![...lostBy, ...unheardBy].includes(player);
      if (kind === "proposal" && reached) open.set(`${from} ${subject}`, entry);
      if ((kind === "accepted" || kind === "rejected") && from === player)
        open.delete(`${to[0]} ${subject}`);
    }
    const rows: typeof this.questionRows = new Map();
    for (const entry of open.values()) {
      const ticks = this.ticksToAnswer(entry);
      if (ticks <= 0) continue;
      rows.set(entry, this.questionRows.get(entry) ?? this.question(entry));
      setText(rows.get(entry)!.timeLeft, `${Math.ceil(ticks / TICKS_PER_SECOND)} s`);
    }
    this.questionRows = rows;
    show(this.questions, ...[...rows.values()].map(({ row }) => row));
  }

  private question({ from, subject, sentence }: Entry): {
    row: HTMLElement;
    timeLeft: HTMLElement;
  } {
    // A screen reader would call out each second.
    const timeLeft = h("small", { class: "time-left", "aria-hidden": "true" });
    const row = h(
      "div",
      { class: "row" },
      h("p", {}, `${sentence}. `, timeLeft),
      button("Accept", () => this.say(`proposal ${subject} accepted`, from), { class: "primary" }),
      button("Reject", () => this.say(`proposal ${subject} rejected`, from)),
    );
    return { row, timeLeft };
  }

  private showThings(figure: Figure): void {
    const { viewer } = this;
    const reach = viewer.terrain.senses?.reach ?? 0;
    const near = [...viewer.cache.latestScene.props.values()]
      .filter(({ holder, at }) => holder === 0 && distance(at, figure.at) <= reach)
      .slice(0, 4);
    const carried = viewer.cache.latestScene.carriedBy(figure).slice(0, 4);
    redraw(this.things, [near, carried], () => [
      ...near.map(({ id, kind }) =>
        button(`pick up ${spaced(kind)}`, () => viewer.play(line("PICK", { Id: id }))),
      ),
      ...carried.flatMap(({ id, kind }) => [
        button(`give ${spaced(kind)}`, () =>
          this.withAddressee((To) => line("GIVE", { Id: id, To })),
        ),
        button(`drop ${spaced(kind)}`, () => viewer.play(line("DROP", { Id: id }))),
      ]),
    ]);
  }

  private withAddressee(command: (name: string) => string): void {
    if (this.to.value) this.viewer.play(command(this.to.value));
    else this.viewer.notify(CHOOSE_FIRST);
  }

  /** An action is a line of speech to the world, so what needs a touch is checked here. */
  private act(action: string): void {
    const { viewer } = this;
    if (viewer.vocabulary.setting("actions", action, "touch") === true) {
      if (!this.to.value) return viewer.notify(CHOOSE_FIRST);
      const present = viewer.cache.latestScene;
      const [self, other] = [present.find(viewer.player), present.find(this.to.value)];
      if (!self || !other || distance(self.at, other.at) > (viewer.terrain.senses?.reach ?? 0))
        return viewer.notify(`${this.to.value} is out of reach. Go nearer first.`);
    }
    this.say(`ACTION ${action}`);
  }

  private say(body: string, to = this.to.value): void {
    const { viewer } = this;
    viewer.play(line("MESSAGE", { Text: to ? `To:${to}, ${body}` : body }));
    // In its own view, a character is not told who has heard it.
    const mayMiss = viewer.ownView && !viewer.terrain.senses?.hearsAll;
    if (to && mayMiss && !viewer.cache.latestScene.find(to))
      viewer.notify(`You do not see ${to}, so that may not reach them.`);
  }

  private invite(): void {
    const { viewer } = this;
    const name = h("input", {
      required: true,
      maxlength: 32,
      autocomplete: "off",
      autofocus: true,
    });
    const guests = Object.entries(
      viewer.vocabulary.setting("looks", "guests") as Record<string, object>,
    );
    const looks = guests.map((_, i) =>
      h("input", { type: "radio", name: "look", checked: i === 0 }),
    );
    const fault = h("p", { class: "fault", role: "alert" });
    const join = async (): Promise<void> => {
      const shown = guests[looks.findIndex(({ checked }) => checked)]?.[1] ?? {};
      const pairs: Record<string, Value> = { Name: name.value, Protocol: 1, ...AS_PERSON };
      for (const [key, value] of Object.entries(shown)) pairs[`@${key}`] = value as Value;
      try {
        await viewer.sendOrThrow(line("INIT", pairs));
      } catch (error) {
        return setText(fault, (error as Error).message);
      }
      dialog.close();
      viewer.playback.goLive();
      viewer.choose({ selected: viewer.player, framing: "follow" });
      viewer.notify(
        matchMedia("(pointer: coarse)").matches
          ? "Tap the ground to walk. Tap someone to address them."
          : "Click the ground to walk, or use the arrow keys. Click someone to address them.",
      );
    };
    const dialog = openDialog(
      "Join the story",
      form(
        () => void join(),
        {},
        h("label", { class: "field" }, "Your name", name),
        guests.length > 0 &&
          h(
            "fieldset",
            {},
            h("legend", {}, "The cast see you as"),
            ...guests.map(([label], i) => h("label", {}, looks[i], label)),
          ),
        fault,
        h("button", { class: "primary wide" }, "Enter"),
      ),
    );
  }
}
