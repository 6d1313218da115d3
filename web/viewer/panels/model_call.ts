// A mind's latest call of a language model, from its notes under `model.`.
import { h, type Child } from "../../common/dom";
import type { Value } from "../model/data";
import { pairsOf } from "../model/mind";
import type { Playback } from "../model/playback";
import { timeButton } from "./widgets";

type Notes = Map<string, Value>;

export const isOfACall = (name: string): boolean =>
  /^model\.(asked|settled|failure|retries|(system|prompt|schema|answer)\.\d+)$/.test(name);

/** A long text is cut into `.1`, `.2` and so on. */
function textOf(notes: Notes, name: string): string {
  let text = "";
  for (let i = 1; notes.has(`model.${name}.${i}`); i++) text += notes.get(`model.${name}.${i}`);
  return text;
}

const countsOf = (note: Value | undefined): Map<string, number> =>
  new Map(pairsOf(String(note ?? "").split(" ")));

/** `earlier` has the ticks at which answers landed. */
export function modelCall(notes: Notes, earlier: number[], playback: Playback): Child[] {
  const asked = countsOf(notes.get("model.asked")).get("tick") ?? 0;
  const settled = countsOf(notes.get("model.settled"));
  const block = (label: string, text: string): Child =>
    text !== "" && h("pre", { class: "call", "aria-label": label }, text);
  const line = (...children: Child[]): HTMLElement => h("p", { class: "key" }, ...children);
  const count = (name: string): number => settled.get(name) ?? 0;
  const [failure, retries] = [notes.get("model.failure"), notes.get("model.retries")];
  const answer = [
    line(
      count("asked") === asked ? "Answered at " : "Waiting. The answer before this, at ",
      timeButton(playback, count("tick")),
      ` · calls: ${count("calls")} · tokens: ${count("prompt_tokens")} in, ${count("answer_tokens")} out`,
    ),
    block("Answer", textOf(notes, "answer")),
    retries !== undefined && line(`Tried again after: ${retries}`),
    failure !== undefined && line(`Fell back: ${failure}`),
  ];
  return [
    line("Asked at ", timeButton(playback, asked)),
    block("System message", textOf(notes, "system")),
    block("Prompt", textOf(notes, "prompt")),
    ...(settled.size ? answer : [line("Waiting.")]),
    h("details", {}, h("summary", {}, "Schema"), block("Schema", textOf(notes, "schema"))),
    earlier.length > 1 &&
      line("Answers: ", ...earlier.flatMap((tick) => [timeButton(playback, tick), " "])),
  ];
}
