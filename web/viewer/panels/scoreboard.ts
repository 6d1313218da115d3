import { h, redraw } from "../../common/dom";
import type { Team } from "../model/data";
import { shortened, spaced } from "../model/text";
import type { Viewer } from "../model/viewer";
import { shade } from "../stage/paint";

const MOST_MEMBERS_NAMED = 4;

/** The teams and their points at the playhead. */
export class Scoreboard {
  readonly element = h("ul", { class: "scoreboard", "aria-label": "Teams" });

  constructor(private readonly viewer: Viewer) {}

  /** Whether the scoreboard tells all that this figure or percept does. */
  covers(name: string): boolean {
    const { teams, ownView } = this.viewer;
    if (ownView && teams.length > 0 && /^(team|mate|teammate\..*)$/.test(name)) return true;
    return teams.some((team) => name === this.tallyOf(team));
  }

  update(): void {
    const { teams, scene } = this.viewer;
    const rows = teams.map((team) => ({
      ...team,
      points: String(scene.tallies.get(this.tallyOf(team)) ?? "–"),
      members: this.membersOf(team),
    }));
    redraw(this.element, rows, () =>
      rows.map(({ name, colour, points, members }) =>
        h(
          "li",
          { style: `background:${shade(colour, -0.25)}`, title: members },
          h("span", {}, h("b", {}, spaced(shortened(name, 24))), h("small", {}, members)),
          h("output", { "aria-label": `Points of ${name}`, "aria-live": "off" }, points),
        ),
      ),
    );
  }

  private tallyOf({ name }: Team): string {
    return this.viewer.ownView ? `points.${name}` : `team.${name}`;
  }

  private membersOf(team: Team): string {
    const { viewer } = this;
    const { scene } = viewer;
    if (viewer.ownView) {
      if (!scene.self || viewer.teamOf(scene.self) !== team) return "";
      const mates = [...scene.tallies.keys()].flatMap(
        (key) => /^teammate\.(.*)/.exec(key)?.[1] ?? [],
      );
      return this.listed(["you", ...mates]);
    }
    const members = scene.present().filter((figure) => viewer.teamOf(figure) === team);
    return this.listed([...new Set(members.map((one) => viewer.entryOf(one) ?? one.name))]);
  }

  private listed(names: string[]): string {
    return names.length > MOST_MEMBERS_NAMED ? `${names.length} members` : names.join(", ");
  }
}
