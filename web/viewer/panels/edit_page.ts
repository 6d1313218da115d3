import { form, h, setOptions, setText, show } from "../../common/dom";
import { line } from "../model/line";
import { TICKS_PER_SECOND, type Value } from "../model/data";
import { TRAITS } from "../model/mind";
import { isPerson, type Figure } from "../model/scene";
import { signed, spaced } from "../model/text";
import type { Viewer } from "../model/viewer";

const DECAY_FUNCTIONS = ["linear", "exponential", "hyperbolic"];
const MOST_FEELINGS = 12;
/** A cue takes a tick to arrive, and a mind reports its levels once a second. */
const REPORT_TICKS = 2 + TICKS_PER_SECOND;

/** A slider's value that the mind has yet to report. Infinity while the user is still dragging. */
type Pending = { value: number; untilTick: number };

const titled = (title: string, control: HTMLElement): HTMLElement =>
  h("label", { class: "field" }, title, control);

/** Changes a mind in a live run. Each change is a cue: recorded, and the agent's own to obey. */
export class EditPage {
  readonly element = h("div", { class: "edit" });
  private readonly hint = h("p", { class: "hint" });
  private readonly fault = h("p", { class: "fault" });
  private readonly traits = h("div");
  private readonly feelings = h("div");
  private readonly cause = h("select", { "aria-label": "Cause" });
  private readonly forms: HTMLElement[];
  private readonly decay = h("input", {
    type: "number",
    min: 1,
    max: 86400,
    step: "any",
    required: true,
  });
  private readonly curve = h("select");
  private readonly sliders = new Map<string, { row: HTMLElement; set: (value: number) => void }>();
  /** By the character's name and the slider's title. */
  private readonly pending = new Map<string, Pending>();
  private name = "";
  private shownDecay = "";

  constructor(private readonly viewer: Viewer) {
    const { vocabulary } = viewer;
    const event = vocabulary.events.length
      ? h("select", { "aria-label": "Event" })
      : h("input", { required: true, "aria-label": "Event" });
    if (event instanceof HTMLSelectElement)
      setOptions(
        event,
        vocabulary.events.map((name) => [name, spaced(name)]),
      );
    setOptions(
      this.curve,
      DECAY_FUNCTIONS.map((name) => [name, name]),
    );
    // Only ALMA has a choice of curves.
    const hasCurves =
      String(vocabulary.setting("affect", "model") ?? "alma").toLowerCase() === "alma";
    const setDecay = (): void =>
      void this.cue("set_affect", {
        "@emotion_decay_ms": Math.round(this.decay.valueAsNumber * 1000),
        ...(hasCurves && { "@decay_function": this.curve.value }),
      });
    const appraise = (): void =>
      void this.cue("appraise", {
        "@event": event.value,
        ...(this.cause.value && { "@cause": this.cause.value }),
      });
    this.forms = [
      h("h3", {}, "Emotion event"),
      form(
        appraise,
        {},
        titled("Event", event),
        titled("Cause", this.cause),
        h("button", { class: "primary" }, "Inject"),
      ),
      h("h3", {}, "Lasting feelings"),
      this.feelings,
      h("h3", {}, "Personality"),
      this.traits,
      h("h3", {}, "Decay of emotions"),
      form(
        setDecay,
        {},
        titled("Seconds", this.decay),
        hasCurves && titled("Curve", this.curve),
        h("button", { class: "primary" }, "Set decay"),
      ),
    ];
  }

  update(figure: Figure): void {
    const { scene, cache } = this.viewer;
    const obstacle = this.obstacle(figure);
    if (obstacle) {
      setText(this.hint, obstacle);
      return show(this.element, this.hint);
    }
    const newcomer = figure.name !== this.name;
    if (newcomer) this.sliders.clear();
    this.name = figure.name;
    this.showDecay(figure);
    const when = cache.status.paused ? "once the world moves again" : "in the next tick";
    setText(
      this.hint,
      cache.minds.get(figure.name)?.obeysCues
        ? `Each change is a recorded cue to ${figure.name}. It applies ${when}.`
        : `Each change is a recorded cue, which ${figure.name} gets ${when}. Their own program decides whether to obey it.`,
    );
    const refused = figure.notes.get("cue_fault");
    setText(this.fault, refused ? `The last cue that was refused: ${String(refused)}` : "");
    const level = (group: string, name: string): number => figure.levels.get(group)?.get(name) ?? 0;
    const others = scene
      .present()
      .filter((other) => other !== figure)
      .map(({ name }) => name);
    setOptions(this.cause, [
      ...others.map((name): [string, string] => [name, name]),
      ["", "nobody"],
    ]);
    if (newcomer) this.cause.selectedIndex = 0;
    show(
      this.traits,
      ...TRAITS.map((trait) =>
        this.slider(trait, 1, level("personality", trait), (value) =>
          this.cue("set_affect", { [`@${trait}`]: value }),
        ),
      ),
    );
    show(
      this.feelings,
      ...others
        .slice(0, MOST_FEELINGS)
        .map((other) =>
          this.slider(`towards ${other}`, 2.5, level("feeling", other), (value) =>
            this.cue("set_feeling", { "@towards": other, "@value": value }),
          ),
        ),
    );
    show(this.element, this.hint, this.fault, ...this.forms);
  }

  /** Why that mind cannot be changed, if it cannot. */
  private obstacle(figure: Figure): string | undefined {
    const { name } = figure;
    const { playback, connected, cache } = this.viewer;
    if (cache.status.ended) return "Only a live run can be changed.";
    if (!connected) return "The server cannot be reached.";
    if (isPerson(figure)) return `A person plays ${name}, so there is no mind to change.`;
    if (cache.minds.get(name)?.obeysCues === false)
      return `${name}'s mind is an AgentSpeak program, which does not take these changes.`;
    return playback.control ? undefined : "Changing a mind needs the control token.";
  }

  /** A mind notes a decay that a cue has set. Until then it has the world's. */
  private showDecay({ name, notes }: Figure): void {
    const setting = (key: string): unknown =>
      notes.get(`affect.${key}`) ?? this.viewer.vocabulary.setting("affect", key);
    const seconds = Number(setting("emotion_decay_ms") ?? 20000) / 1000;
    const curve = String(setting("decay_function") ?? "linear");
    // What the user is typing stays.
    const key = [name, seconds, curve].join();
    if (key === this.shownDecay) return;
    this.shownDecay = key;
    [this.decay.valueAsNumber, this.curve.value] = [seconds, curve];
  }

  /** Resolves to whether the server took it. */
  private cue(name: string, attributes: Record<string, Value>): Promise<boolean> {
    this.viewer.playback.goLive();
    return this.viewer.send(line("CUE", { Agent: this.name, Name: name, ...attributes }));
  }

  /** It shows what the mind reports, or what the user has set until the mind has had its turn. */
  private slider(
    title: string,
    most: number,
    reported: number,
    send: (value: number) => Promise<boolean>,
  ): HTMLElement {
    const { viewer, pending } = this;
    const key = `${this.name} ${title}`;
    if (!this.sliders.has(title)) {
      const number = h("span", { class: "number" });
      const hold = (untilTick: number): void => {
        pending.set(key, { value: input.valueAsNumber, untilTick });
        setText(number, signed(input.valueAsNumber));
      };
      const commit = async (): Promise<void> => {
        hold(Infinity);
        const held = pending.get(key)!;
        const isTaken = await send(held.value);
        held.untilTick = isTaken ? viewer.cache.status.last + 1 + REPORT_TICKS : 0;
        viewer.choose({});
      };
      const input = h("input", {
        type: "range",
        min: -most,
        max: most,
        step: 0.05,
        "aria-label": title,
        oninput: () => hold(Infinity),
        onchange: () => void commit(),
        // A drag that ends where it began is no change.
        onblur: () => pending.get(key)?.untilTick === Infinity && hold(viewer.cache.status.last),
      });
      const set = (value: number): void => {
        input.valueAsNumber = value;
        setText(number, signed(value));
      };
      this.sliders.set(title, {
        set,
        row: h("label", { class: "slider" }, h("span", { class: "name" }, title), input, number),
      });
    }
    if (viewer.scene.tick > (pending.get(key)?.untilTick ?? 0)) pending.delete(key);
    const { row, set } = this.sliders.get(title)!;
    set(pending.get(key)?.value ?? reported);
    return row;
  }
}
