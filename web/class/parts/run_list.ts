import { button, h, show } from "../../common/dom";
import { get } from "../model/api";
import type { RunSummary } from "../model/data";
import { dateOf, nameOf } from "../model/words";
import { addressOf } from "./result_view";
import { FaultLine, link } from "./widgets";

const PAGE = 100;

function rowOf(run: RunSummary): HTMLElement {
  return h(
    "li",
    {},
    link(addressOf(run), nameOf(run)),
    h("b", {}, run.is_done ? String(run.score ?? "") : "…"),
    h("small", {}, dateOf(run.started)),
    run.remark && h("p", { class: "hint" }, run.remark),
  );
}

/** A student's runs in one activity, newest first. */
export class RunList {
  private readonly list = h("ol", { class: "runs" });
  private readonly fault = new FaultLine();
  private readonly more = button(
    "Show earlier runs",
    () => this.fault.attempt(() => this.extend()),
    { hidden: true },
  );
  readonly element = h("div", {}, this.fault.element, this.list, this.more);
  private runs: RunSummary[] = [];

  constructor(
    private readonly activity: number,
    private readonly student: number,
  ) {}

  /** Gives the newest, if any. */
  async refresh(): Promise<RunSummary | undefined> {
    await this.extend([]);
    return this.runs[0];
  }

  readonly onShow = (): void => this.fault.attempt(() => this.refresh());

  private async extend(kept = this.runs): Promise<void> {
    const before = kept.length > 0 ? `&before=${kept.at(-1)!.id}` : "";
    const page = await get<RunSummary[]>(
      `activities/${this.activity}/runs?student=${this.student}${before}`,
    );
    this.runs = [...kept, ...page];
    this.more.hidden = page.length < PAGE;
    show(
      this.list,
      ...this.runs.map(rowOf),
      this.runs.length === 0 && h("li", { class: "empty" }, "No runs yet."),
    );
  }
}
