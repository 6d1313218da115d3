import "../common/base.css";
import { h } from "../common/dom";
import { batchSections } from "./batch";
import { distinct, report, table, namesIn, where, type Row } from "./data";
import { differenceSection } from "./differences";
import { PERCENT, compare, rates, totals } from "./figures";
import { describeSource, resultSection } from "./lead";
import { movementSection } from "./movement";
import { matrix, pageWidth } from "./plots";
import { runSections } from "./run";
import { clusterSection, tieSection } from "./society";
import "./style.css";
import {
  characterPanel,
  grid,
  panel,
  perSetting,
  picker,
  section,
  sources,
  tag,
  type Part,
} from "./widgets";

function actionCounts(rows: Row[]): Part {
  const named = rows.map((row) => ({ ...row, whom: row.whom || "(no one)" }));
  return matrix(named, "whom", "action");
}

function actionPairs(rows: Row[]): Part {
  return picker("Proposals", distinct(rows, "proposals").sort().reverse(), (proposals) =>
    matrix(where(rows, { proposals }), "first", "second"),
  );
}

function toEach(rows: Row[], y: string, x: string): Part {
  return picker("To", namesIn(rows, "whom"), (whom) => matrix(where(rows, { whom }), y, x));
}

function actionSection(): Part {
  return section(
    "Actions",
    characterPanel(
      "Action counts",
      "A row for each one to whom they were done.",
      "actions",
      actionCounts,
    ),
    characterPanel(
      "Action pairs",
      "A row's action, and then a column's, soon after and to the same one. Suspicious pairs are framed in red.",
      "action_pairs",
      actionPairs,
    ),
    characterPanel(
      "Actions and responses",
      "A row's action, and what the other did in return.",
      "responses",
      (rows) => toEach(rows, "action", "response"),
    ),
    characterPanel("Proposals and their answers", "", "proposals", (rows) =>
      toEach(rows, "proposal", "answer"),
    ),
    report.settings.length > 1
      ? characterPanel("Deeds under each setting", "", "deed_counts", (rows) =>
          totals(rows, "deed", "times a run"),
        )
      : null,
    sources("deed_counts", "actions", "action_pairs", "responses", "proposals"),
  );
}

function messageSection(): Part {
  const byKind = table("message_loss_by_kind").map((row) => ({ ...row, figure: row.kind }));
  const total = (column: string) =>
    table("message_loss_by_kind").reduce((sum, row) => sum + Number(row[column]), 0);
  if (byKind.length > 0 && total("lost") === 0) {
    const none = tag("p", `None of the ${total("sent")} messages was lost.`);
    return section("Messages", none, sources("message_loss_by_kind", "message_loss"));
  }
  return section(
    "Messages",
    panel("Message loss", "Among all agents.", byKind, (rows) =>
      compare(rows, { ...PERCENT, label: "% lost" }),
    ),
    panel("Message loss by action", "Among the characters.", table("message_loss"), (rows) =>
      perSetting(rows, grid),
    ),
    sources("message_loss_by_kind", "message_loss"),
  );
}

function outlierSection(): Part {
  const all = table("outliers");
  const draw = (rows: Row[]) =>
    distinct(rows, "finding").map((finding) => {
      const own = where(rows, { finding });
      const columns = ["setting", "seed", "who", "time", "detail", "command"];
      return [tag("h4", `${finding} (${own.length})`), grid(own, columns)];
    });
  return section(
    "Outliers",
    report.batch ? rates("suspicious", "Suspicious runs", "") : null,
    panel("Every case", "Click a command to select it.", all, draw),
    all.length === 0 ? tag("p", "Nothing stands out.") : null,
    sources("outliers"),
  );
}

function linkTo(target: Element): Part {
  return h("a", { href: `#${target.id}` }, target.querySelector("h2")?.textContent ?? "");
}

const title = `${report.world}: ${report.runs === 1 ? "one run" : `${report.runs} runs`}`;

function drawPage(): void {
  const main = tag(
    "main",
    clusterSection(),
    tieSection(),
    differenceSection(),
    report.batch ? batchSections() : runSections(),
    actionSection(),
    movementSection(),
    messageSection(),
    outlierSection(),
  );
  const first = report.lead.sections.flatMap((id) => main.querySelector(`#${id}`) ?? []);
  const top = tag(
    "div",
    tag("h1", title),
    report.lead.question ? tag("p.question", report.lead.question) : null,
    describeSource(),
    report.warnings.map((warning) => tag("p.warning", `Warning: ${warning}.`)),
    resultSection(),
    first,
  );
  main.prepend(...top.children);
  document.body.replaceChildren(
    tag("nav", [...main.querySelectorAll("section")].map(linkTo)),
    main,
  );
}

document.title = `${title} · Hamlet`;
let drawnWidth = pageWidth();
let redraw = 0;
drawPage();
addEventListener("resize", () => {
  clearTimeout(redraw);
  redraw = setTimeout(() => {
    if (pageWidth() === drawnWidth) return;
    drawnWidth = pageWidth();
    drawPage();
  }, 200);
});
