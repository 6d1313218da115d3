import { button, h, openDialog } from "../../common/dom";
import { get, repeat } from "../model/api";
import type { EntryData, Standing } from "../model/data";
import { count, dateOf } from "../model/words";
import { FaultLine, headings, link, redrawKeepingFocus, scrolling } from "./widgets";

const METHOD =
  "Ratings are Glicko's, with a 95% interval. The order goes by the low end, so a new version starts low and climbs as it plays.";

async function showEntry(id: number, fault: FaultLine): Promise<void> {
  const { player, version, matches, code, earlier } = await get<EntryData>(`entries/${id}`);
  const row = ({ id, played, sides }: EntryData["matches"][0]): HTMLElement => {
    const score = sides.map(({ points, forfeit }) => (forfeit ? "forfeit" : points)).join(" to ");
    const rivals = sides.slice(1).map((side) => side.player);
    return h(
      "li",
      {},
      link(`#match=${id}`, `v ${rivals.join(", ")}`),
      h("b", {}, score),
      h("small", {}, dateOf(played)),
    );
  };
  const showEarlier = (): void => {
    dialog.close();
    fault.attempt(() => showEntry(earlier!, fault));
  };
  const dialog = openDialog(
    `${player}, version ${version}`,
    h("p", { class: "hint" }, `${count(matches.length, "match")}. Each leads to its replay.`),
    h("ol", { class: "runs" }, ...matches.map(row)),
    code && h("details", {}, h("summary", {}, "Its code"), h("pre", { tabindex: 0 }, code)),
    earlier !== null && button("The version before", showEarlier),
  );
}

function rowOf(entry: Standing, place: number, fault: FaultLine): HTMLElement {
  const { id, player, version, rating, deviation, won, drawn, lost } = entry;
  const state = entry.is_out
    ? "out after three forfeits; its matches say why"
    : entry.is_settled
      ? ""
      : "still being rated";
  const open = (): void => fault.attempt(() => showEntry(id, fault));
  return h(
    "tr",
    { class: entry.is_own && "own" },
    h("td", { class: "number" }, String(place)),
    h(
      "th",
      { scope: "row" },
      button(player, open, { class: "as-link", "data-key": id }),
      h(
        "small",
        { class: "hint" },
        [version > 1 && ` v${version}`, state && ` ${state}`].filter(Boolean).join(","),
      ),
    ),
    h(
      "td",
      { class: "number" },
      h("b", {}, rating.toFixed(0)),
      ` ± ${(1.96 * deviation).toFixed(0)}`,
    ),
    h("td", { class: "number" }, `${won}–${drawn}–${lost}`),
  );
}

/** It keeps itself up to date. */
export function ladderTable(activity: number, shown: AbortSignal): HTMLElement {
  const [fault, entryFault] = [new FaultLine(), new FaultLine()];
  const body = h("tbody");
  const table = h(
    "table",
    { class: "grid ladder" },
    headings("#", "Bot", "Rating", "Won–drawn–lost"),
    body,
  );
  const update = async (): Promise<void> => {
    const { standings, failure } = await get<{ standings: Standing[]; failure: string }>(
      `activities/${activity}/ladder`,
    );
    redrawKeepingFocus(body, standings, () =>
      standings.map((entry, i) => rowOf(entry, i + 1, entryFault)),
    );
    if (failure) throw new Error(`no matches are being played: ${failure}`);
  };
  void repeat(2000, shown, update, fault.set);
  return h(
    "div",
    {},
    fault.element,
    entryFault.element,
    scrolling("Standings", table),
    h("p", { class: "hint" }, METHOD),
  );
}
