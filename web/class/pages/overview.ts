// The teacher's live table of the class by lesson.
import { button, download, h, setOptions, setText, show, type Child } from "../../common/dom";
import { get, repeat, send } from "../model/api";
import {
  hasFullMarks,
  type Activity,
  type Mark,
  type Overview,
  type Student,
  type Work,
} from "../model/data";
import { ago, count, numberOf, titleOf } from "../model/words";
import { FaultLine, link, redrawKeepingFocus, scrolling } from "../parts/widgets";
import type { Page, PageContext } from "./page";

const LEGEND = [
  ["done", "10", "handed in, with full marks"],
  ["passing", "10", "last run passed"],
  ["stuck", "4", "last run failed"],
  ["", "✎", "has typed, but not run"],
];
/** Someone whose last run failed longer ago than this has gone home. */
const STUCK_SECONDS = 2 * 3600;

const BY_NAME = new Intl.Collator([], { numeric: true });

const keyOf = ({ student, activity }: Work): string => `${student} ${activity}`;
const byWork = <T extends Work>(list: T[]): Map<string, T> =>
  new Map(list.map((one) => [keyOf(one), one]));

function stateOf(mark: Mark): string {
  if (hasFullMarks(mark)) return "done";
  return mark.stuck_on ? "stuck" : "passing";
}

function cellOf(
  student: Student,
  lesson: Activity,
  mark: Mark | undefined,
  hasDraft: boolean,
): HTMLElement {
  const about = `${student.label}, ${titleOf(lesson)}: `;
  if (!mark) {
    const draft = hasDraft && link(`#activity=${lesson.id}&student=${student.id}`, "✎");
    if (draft) draft.ariaLabel = draft.title = `${about}a draft`;
    return h("td", {}, draft);
  }
  const state = stateOf(mark);
  const handedIn =
    mark.handed_in === null
      ? "not handed in"
      : `handed in ${mark.handed_in} of ${mark.handed_in_out_of}`;
  const cell = link(
    `#run=${mark.last_run}`,
    String(state === "done" ? mark.handed_in : mark.last),
    h(
      "small",
      {},
      state === "done" ? "✓" : mark.handed_in === null ? `${mark.runs}×` : `in: ${mark.handed_in}`,
    ),
  );
  cell.ariaLabel =
    cell.title = `${about}last ${mark.last}, best ${mark.best}, ${handedIn}, ${count(mark.runs, "run")}. ${mark.stuck_on}`;
  return h("td", { class: state }, cell);
}

class ClassTable {
  readonly summary = h("p", { role: "status" });
  readonly section = h("select", { "aria-label": "Section", onchange: () => this.draw() });
  readonly stuck = h("ul", { class: "stuck-list" });
  readonly body = h("tbody");
  private readonly rows = new Map<number, HTMLElement>();
  private data?: Overview;

  constructor(
    private readonly lessons: Activity[],
    private readonly activities: Activity[],
  ) {}

  draw(data = this.data): void {
    if (!(this.data = data)) return;
    const present = data.students
      .filter(({ removed }) => !removed)
      .sort((a, b) => BY_NAME.compare(a.label, b.label));
    const sections = [...new Set(present.map(({ section }) => section))].filter(Boolean).sort();
    setOptions(this.section, [
      ["", "All sections"],
      ...sections.map((one): [string, string] => [one, one]),
    ]);
    this.section.hidden = sections.length < 2;
    const students = present.filter(({ section }) => [section, ""].includes(this.section.value));
    const [marks, drafts] = [byWork(data.marks), byWork(data.drafts)];
    const latest = new Map(
      data.marks.toSorted((a, b) => a.last_run - b.last_run).map((mark) => [mark.student, mark]),
    );
    const rowOf = (student: Student): HTMLElement => {
      const row = this.rows.get(student.id) ?? h("tr");
      this.rows.set(student.id, row);
      const now = this.statusOf(student, data, latest.get(student.id));
      const keys = this.lessons.map(({ id }) => keyOf({ student: student.id, activity: id }));
      redrawKeepingFocus(
        row,
        [student.label, now, keys.map((key) => [marks.get(key), drafts.has(key)])],
        () => [
          h("th", { scope: "row" }, student.label, h("small", { class: "hint" }, now)),
          ...this.lessons.map((lesson, i) =>
            cellOf(student, lesson, marks.get(keys[i]), drafts.has(keys[i])),
          ),
        ],
      );
      return row;
    };
    show(this.body, ...students.map(rowOf));
    const seen = students.filter(
      (student) => student.seen !== null || latest.has(student.id),
    ).length;
    setText(
      this.summary,
      `${count(students.length, "student")}, of whom ${seen} ${seen === 1 ? "has" : "have"} come.`,
    );
    this.drawStuck(students, data);
  }

  private statusOf(student: Student, { running, drafts, now }: Overview, mark?: Mark): string {
    const own = running.filter((run) => run.student === student.id);
    if (own.some((run) => run.is_waiting)) return "has a run that could not be marked yet";
    const playing = student.playing ?? own.at(0)?.activity;
    const activity = this.activities.find(({ id }) => id === playing);
    if (playing) return `playing ${activity ? numberOf(activity) || activity.title : ""}`;
    const typed = drafts.filter((draft) => draft.student === student.id).map(({ saved }) => saved);
    const last = Math.max(mark?.changed ?? 0, student.seen ?? 0, ...typed);
    return last > 0 ? ago(now - last) : "has not come";
  }

  /** By what went wrong in each one's latest run of a lesson, the commonest first. */
  private drawStuck(students: Student[], { marks, now }: Overview): void {
    const groups = new Map<string, [href: string, name: string, note: string][]>();
    const byId = new Map(students.map((student) => [student.id, student]));
    for (const mark of marks.filter(({ changed }) => now - changed <= STUCK_SECONDS)) {
      const student = byId.get(mark.student);
      const lesson = this.lessons.find(({ id }) => id === mark.activity);
      if (!student || !lesson || stateOf(mark) !== "stuck") continue;
      const cause = `Lesson ${numberOf(lesson) || lesson.name}: ${mark.stuck_on}`;
      const tries =
        mark.runs_since_best > 0
          ? `, ${count(mark.runs_since_best, "run")} with no better mark`
          : "";
      const note = `· ${ago(now - mark.changed)}${tries}`;
      groups.set(cause, [
        ...(groups.get(cause) ?? []),
        [`#run=${mark.last_run}`, student.label, note],
      ]);
    }
    const sorted = [...groups].sort(([, a], [, b]) => b.length - a.length);
    redrawKeepingFocus(this.stuck, sorted, (): Child[] => [
      sorted.length === 0 &&
        h("li", { class: "hint" }, "Nobody has failed an unfinished lesson in the last two hours."),
      ...sorted.map(([cause, people]) =>
        h(
          "li",
          {},
          h("p", {}, cause),
          h(
            "ul",
            {},
            ...people.map(([href, name, note]) =>
              h("li", {}, link(href, name), h("small", { class: "hint" }, ` ${note}`)),
            ),
          ),
        ),
      ),
    ]);
  }
}

export function overviewPage({ room, shown }: PageContext): Page {
  const lessons = room.activities.filter(({ kind, hidden }) => kind === "lesson" && !hidden);
  const table = new ClassTable(lessons, room.activities);
  const [fault, exportFault] = [new FaultLine(), new FaultLine()];
  const nobody = h(
    "p",
    { class: "empty", hidden: true },
    "There is nobody yet. ",
    link("#students", "Add your students."),
  );
  const update = async (): Promise<void> => {
    const data = await get<Overview>("overview");
    table.draw(data);
    nobody.hidden = data.students.length > 0;
    if (data.sandbox_fault)
      throw new Error(
        `students can play only from their own machines, since ${data.sandbox_fault}`,
      );
    if (data.failures.length > 0) throw new Error(data.failures.join("\n"));
  };
  void repeat(2000, shown, update, fault.set);
  const exportMarks = async (): Promise<void> =>
    download("gradebook.csv", await (await send("GET", "gradebook")).blob());
  const heading = (lesson: Activity): HTMLElement =>
    h(
      "th",
      { scope: "col" },
      h(
        "a",
        { href: `#activity=${lesson.id}`, title: titleOf(lesson) },
        numberOf(lesson),
        h("small", {}, lesson.name.replace(/^\d+-/, "")),
      ),
    );
  const element = h(
    "main",
    { class: "sheet wide" },
    h(
      "div",
      { class: "row tools" },
      table.summary,
      table.section,
      button("Export the gradebook", () => exportFault.attempt(exportMarks)),
    ),
    fault.element,
    exportFault.element,
    nobody,
    h(
      "div",
      { class: "overview" },
      h(
        "section",
        {},
        scrolling(
          "The class by lesson",
          h(
            "table",
            { class: "grid marks" },
            h(
              "thead",
              {},
              h("tr", {}, h("th", { scope: "col" }, "Student"), ...lessons.map(heading)),
            ),
            table.body,
          ),
        ),
        h(
          "ul",
          { class: "row key" },
          ...LEGEND.map(([look, sample, meaning]) =>
            h("li", {}, h("span", { class: look }, sample), meaning),
          ),
        ),
      ),
      h(
        "section",
        { "aria-label": "Who is stuck" },
        h("h2", {}, "Who is stuck on what"),
        table.stuck,
      ),
    ),
  );
  return { title: "Class", element };
}
