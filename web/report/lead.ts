// The top of the page: how the runs were played, and the figures that the world puts first.
import { clock } from "../common/time";
import { brief, report, table, where, type Row, type Terms } from "./data";
import { MEAN, PERCENT, compare } from "./figures";
import { shortened } from "./plots";
import { section, sources, tag, type Part } from "./widgets";

const TICKS_PER_SECOND = 4;

function describeLoss(loss: string): string {
  if (loss === "0") return "no loss";
  const rates = new Set(loss.split(",").map((entry) => entry.split("=")[1]));
  return `loss ${rates.size === 1 ? [...rates][0] : loss.replaceAll(",", ", ")}`;
}

function describeTerms({ seed, loss, set, last_tick }: Terms): string {
  const until = last_tick === null ? "" : ` up to ${clock(last_tick / TICKS_PER_SECOND)}`;
  return [`seed ${seed}`, describeLoss(loss), ...set.map(shortened)].join(", ") + until;
}

function describeRun(): string {
  const terms = report.terms.map(describeTerms).join("; then ");
  const kind = report.terms.length > 1 ? "A branch: " : "Played with ";
  return `${kind}${terms}. It ended at ${clock(report.ticks / TICKS_PER_SECOND)}: ${report.reason}.`;
}

function describeBatch(): string {
  const [{ seed, loss, set }] = report.terms;
  const last = BigInt(seed) + BigInt(report.seeds - 1);
  const variesLoss = report.varied.some((key) => /^loss\b/i.test(key));
  const terms = [
    report.seeds === 1 ? `Seed ${seed}` : `Seeds ${seed} to ${last}`,
    ...(variesLoss && loss === "0" ? [] : [describeLoss(loss)]),
    ...set.map(shortened),
  ];
  const intervals = "Intervals are 95% confidence intervals.";
  if (report.settings.length < 2) {
    return `${[...terms, report.settings[0]?.label].filter(Boolean).join(", ")}. ${intervals}`;
  }
  const keys = report.one_at_a_time
    ? `${report.varied.join(", ")}, one at a time`
    : report.varied.join(" and ");
  const pooled = "A count that names no setting is the sum of all.";
  return `${terms.join(", ")}, under ${report.settings.length} settings of ${keys}. ${intervals} ${pooled}`;
}

export function describeSource(): Part {
  return tag(
    "p.note",
    tag("code", report.source),
    ` · ${report.batch ? describeBatch() : describeRun()}`,
  );
}

/** The topics whose figures' names do not say what they measure. */
const MEASURES = new Map([
  ["end feeling", "feeling at the end"],
  ["ties", "ties at the end"],
]);

/** In the order that the world gives, under names that need no heading. */
function leadRows(name?: string): Row[] {
  return report.lead.figures
    .filter((each) => each.table === (name ?? each.table))
    .flatMap(({ table: source, topic, figure }) => {
      const measure = source === "means" && MEASURES.get(topic);
      const label = figure.replaceAll("_", " ") + (measure ? ` (${measure})` : "");
      const wanted: Row = source === "distinct_outcomes" ? { figure } : { topic, figure };
      return where(table(source), wanted).map((row) => ({ ...row, figure: label }));
    });
}

function tile(row: Row): Part {
  const answer = row.count === 1 ? "yes" : "no";
  const value = "mean" in row ? brief(row.mean) : answer;
  return tag(value === "no" ? "div.no" : "div", tag("dt", String(row.figure)), tag("dd", value));
}

function runResults(): Part {
  // One run has one value of anything.
  const rows = leadRows().filter((row) => !("distinct" in row));
  return tag("dl.tiles", rows.map(tile));
}

function describeDistinct({ figure, setting, runs, distinct }: Row): Part {
  const under = report.settings.length > 1 ? ` under ${setting}` : "";
  return tag("p", `Different values of ${figure}${under}: ${distinct} in ${runs} runs.`);
}

function batchResults(): Part {
  return [
    compare(leadRows("rates"), PERCENT),
    compare(leadRows("means"), MEAN, false),
    leadRows("distinct_outcomes").map(describeDistinct),
  ];
}

export function resultSection(): Part {
  if (report.lead.figures.length === 0) return null;
  return section(
    "Results",
    report.batch ? batchResults() : runResults(),
    sources("rates", "means"),
  );
}
