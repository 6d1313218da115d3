// A run's mark, errors and prints, each leading to its moment or its line.
import { button, h, show, type Child } from "../../common/dom";
import { clock } from "../../common/time";
import { TICKS_PER_SECOND } from "../../viewer/model/data";
import type { Check, Result, Run, TeamResult } from "../model/data";
import { errorsOf, type CodeError } from "../model/errors";
import { nameOf, sentence } from "../model/words";
import type { Editor } from "./editor";
import type { ViewerFrame } from "./viewer_frame";
import { link } from "./widgets";

const timeOf = (tick: number): string => clock(tick / TICKS_PER_SECOND);

export const addressOf = ({ kind, id }: Pick<Run, "kind" | "id">): string =>
  `#${kind === "match" ? "match" : "run"}=${id}`;

function teamLine({ name, player, points, forfeit, build_error }: TeamResult): HTMLElement {
  return h(
    "li",
    {},
    h("b", {}, forfeit ? "forfeit" : String(points)),
    ` ${player}, as ${name}`,
    build_error && h("pre", {}, build_error),
  );
}

function headline(run: Run, { score, points, passed }: Result): HTMLElement {
  const text = score === undefined ? sentence(run.remark ?? "") : `${score} of ${points} points`;
  return h(
    "p",
    { class: `headline ${passed ? "passed" : ""}` },
    h("b", { role: "status" }, text),
    link(addressOf(run), nameOf(run)),
  );
}

export class ResultView {
  readonly element = h("section", { class: "result", "aria-label": "Result", tabindex: 0 });

  constructor(
    private readonly viewer: ViewerFrame,
    private readonly editor: Editor,
  ) {}

  say(...children: Child[]): void {
    show(this.element, h("p", { class: "hint row", role: "status" }, ...children));
  }

  /** `more` are buttons for the end of its first line. */
  show(run: Run, tick?: number, ...more: Child[]): void {
    const result = run.result ?? {};
    if (result.failure) {
      this.viewer.close();
      const note = run.is_kept_for_later ? " It is kept, and the server will try again." : "";
      const text = `The server could not play this: ${result.failure}.${note}`;
      return show(this.element, h("p", { class: "fault", role: "alert" }, text));
    }
    const errors = run.language ? errorsOf(result, run.language) : [];
    // The student may have typed on meanwhile.
    if (run.code === this.editor.code) this.editor.mark(errors);
    const title = headline(run, result);
    title.append(...more.filter((child): child is Node => child instanceof Node));
    show(
      this.element,
      title,
      this.errorList(errors),
      result.fault && h("p", { class: "fault" }, `${sentence(result.fault)} ${result.hint ?? ""}`),
      result.teams && h("ul", { class: "checks" }, ...result.teams.map(teamLine)),
      result.checks && this.checkList(run, result.checks),
      this.seedChoice(run),
      ...this.printList(run),
    );
    this.element.scrollTop = 0;
    this.watch(run, result.checks?.find((check) => check.replay !== undefined)?.replay ?? 0, tick);
  }

  errorList(errors: CodeError[]): HTMLElement {
    const item = ({ line, message }: CodeError): HTMLElement =>
      h(
        "li",
        { class: "row" },
        button(`Line ${line}`, () => this.editor.goTo(line)),
        h("code", {}, message),
      );
    return h("ul", { class: "errors" }, ...errors.map(item));
  }

  private watch(run: Run, replay: number, tick?: number): void {
    if (!run.result?.replays?.[replay]?.file) return this.viewer.close();
    this.viewer.open(
      `replays/${run.kind === "match" ? "match" : "run"}/${run.id}/${replay}/`,
      tick,
    );
  }

  private jump(run: Run, replay: number, tick: number): void {
    this.watch(run, replay, Math.max(tick, 1));
    this.viewer.element.scrollIntoView({ block: "nearest" });
  }

  private checkList(run: Run, checks: Check[]): HTMLElement {
    const item = (check: Check): HTMLElement => {
      const { name, passed, score, points, replay, tick } = check;
      const parts = (["expected", "happened", "refused", "hint"] as const).flatMap((part) =>
        check[part] ? [h("dt", {}, part), h("dd", {}, check[part])] : [],
      );
      const hasMoment = replay !== undefined && run.result?.replays?.[replay].file;
      return h(
        "li",
        { class: passed ? "passed" : "failed" },
        h(
          "div",
          { class: "row" },
          h(
            "span",
            { class: "verdict", role: "img", "aria-label": passed ? "Passed" : "Failed" },
            passed ? "✓" : "✗",
          ),
          h("p", {}, name, points > 0 && h("small", {}, ` ${score}/${points}`)),
          hasMoment && button(`Show ${timeOf(tick!)}`, () => this.jump(run, replay, tick!)),
        ),
        parts.length > 0 && h("dl", {}, ...parts),
        check.text && h("pre", {}, check.text),
      );
    };
    // A broken rule costs all the points, so it comes first.
    const isBrokenRule = ({ passed, points }: Check): number => Number(!passed && points === 0);
    const shown = checks.filter((check, i) => !check.unjudged && (i > 0 || !check.passed));
    shown.sort((a, b) => isBrokenRule(b) - isBrokenRule(a));
    return h("ul", { class: "checks" }, ...shown.map(item));
  }

  private seedChoice(run: Run): Child {
    const replays = run.result?.replays ?? [];
    const choices = replays.map((_, i) => button(`Watch seed ${i + 1}`, () => this.watch(run, i)));
    return replays.length > 1 && h("p", { class: "row" }, ...choices);
  }

  private printList(run: Run): Child[] {
    const replays = run.result?.replays ?? [];
    const rows = replays.flatMap(({ prints = [], file }, replay) => {
      const hasOneSeat = prints.every(([, seat]) => seat === prints[0][1]);
      return prints
        .toSorted(([a], [b]) => a - b)
        .map(([tick, seat, text], i, all) =>
          h(
            "li",
            {},
            file && tick > 0 && tick !== all[i - 1]?.[0]
              ? // The viewer's timeline has them for the keyboard.
                button(timeOf(tick), () => this.jump(run, replay, tick), {
                  title: `Go to tick ${tick}`,
                  tabindex: -1,
                })
              : h("span"),
            h("span", {}, hasOneSeat ? text : `${seat}: ${text}`),
          ),
        );
    });
    return rows.length > 0 ? [h("h3", {}, "Printed"), h("ol", { class: "prints" }, ...rows)] : [];
  }
}
