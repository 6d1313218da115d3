// A shared world or a ladder, for the whole room to see.
import { h, type Child } from "../../common/dom";
import { get } from "../model/api";
import type { Overview } from "../model/data";
import { titleOf } from "../model/words";
import { ladderTable } from "../parts/ladder_table";
import { ViewerFrame } from "../parts/viewer_frame";
import { FaultLine, link, localAddressWarning } from "../parts/widgets";
import { followWorld } from "../parts/world_view";
import type { Page, PageContext } from "./page";

async function linkForAnotherMachine(): Promise<Child> {
  const { projector_token: token } = await get<Overview>("overview");
  const address = `${location.origin}${location.pathname}#token=${token}`;
  return h(
    "details",
    {},
    h("summary", {}, "For another machine"),
    h(
      "p",
      {},
      "This link shows the shared worlds, with every mind, and the ladders. It controls nothing: ",
      h("code", {}, address),
    ),
  );
}

export async function projectorPage({ room, asked, shown }: PageContext): Promise<Page> {
  const choices = room.activities
    .filter(({ kind, has_opened }) => kind !== "lesson" && has_opened)
    .reverse();
  const wanted = Number(asked.get("projector")) || room.featured;
  const activity = choices.find(({ id }) => id === wanted) ?? choices[0];
  if (!activity) {
    return {
      title: "Projector",
      element: h(
        "main",
        { class: "empty" },
        "This shows a shared world or a ladder, and none is open.",
      ),
    };
  }
  const [viewer, fault] = [new ViewerFrame(), new FaultLine()];
  if (activity.kind === "world")
    followWorld(activity.id, viewer, shown, () => undefined, fault.set);
  const element = h(
    "main",
    { class: "projector" },
    h(
      "div",
      { class: "row tools" },
      h("p", {}, "Join at ", h("b", {}, location.host + location.pathname.replace(/\/$/, ""))),
      localAddressWarning(),
      ...choices
        .filter((other) => other !== activity)
        .map((other) => link(`#projector=${other.id}`, titleOf(other))),
      room.me.rank === "teacher" && (await linkForAnotherMachine()),
    ),
    fault.element,
    activity.kind === "world" ? viewer.element : ladderTable(activity.id, shown),
  );
  return { title: titleOf(activity), element };
}
