// The teacher's list of students.
import { button, form, h, openDialog, setText } from "../../common/dom";
import { get, post } from "../model/api";
import type { Overview, Student } from "../model/data";
import { count } from "../model/words";
import { FaultLine, headings, link, redrawKeepingFocus, scrolling } from "../parts/widgets";
import type { Page } from "./page";

interface Enrolment {
  added: string[];
  renamed: string[];
  namesakes: string[];
  known: number;
}

function describeEnrolment({ added, renamed, namesakes, known }: Enrolment): string {
  return [
    `Added ${count(added.length, "student")}.`,
    known > 0 && `${known} ${known === 1 ? "was" : "were"} here already.`,
    known === 1 && added.length + renamed.length === 0 && "To add a namesake, list the name twice.",
    renamed.length > 0 && `Renamed ${renamed.join("; ")}.`,
    namesakes.length > 0 &&
      `Only their order tells these namesakes apart: ${namesakes.join("; ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Unlike File.text, it heeds a byte order mark. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error("the file cannot be read"));
    reader.readAsText(file);
  });
}

function addForm(refresh: () => Promise<void>): HTMLElement {
  const fault = new FaultLine();
  const outcome = h("p", { role: "status" });
  const names = h("textarea", {
    rows: 3,
    required: true,
    "aria-label": "Names",
    placeholder: "One name a line, or rows from a spreadsheet with their headings",
  });
  const add = async (list: string, file?: string): Promise<void> => {
    setText(outcome, "");
    setText(outcome, describeEnrolment(await post<Enrolment>("students", { list, file })));
    names.value = "";
    await refresh();
  };
  const upload = async (): Promise<void> => {
    const [file] = picker.files ?? [];
    const text = await textOf(file);
    picker.value = "";
    if (/\.(xlsx?|ods|numbers)$/i.test(file.name))
      throw new Error(`${file.name} is a workbook; save it as CSV UTF-8`);
    await add(text, file.name);
  };
  const picker = h("input", {
    type: "file",
    accept: ".csv,.tsv,.txt",
    onchange: () => fault.attempt(upload),
  });
  return form(
    () => fault.attempt(() => add(names.value)),
    { class: "adding" },
    h("h2", {}, "Add students"),
    names,
    h(
      "div",
      { class: "row tools" },
      h("button", { class: "primary" }, "Add"),
      h(
        "label",
        {},
        "or from a CSV of Canvas, Moodle, Google Classroom or a spreadsheet: ",
        picker,
      ),
    ),
    fault.element,
    outcome,
  );
}

export async function studentsPage(): Promise<Page> {
  const fault = new FaultLine();
  const body = h("tbody");
  const change = async ({ id }: Student, action: string): Promise<void> => {
    await post(`students/${id}`, { action });
    await refresh();
  };
  const rename = (student: Student): void => {
    const name = h("input", { required: true, value: student.name });
    const own = new FaultLine();
    const send = (replaces?: boolean) => (): void =>
      own.attempt(async () => {
        const body = { action: "rename", name: name.value, replaces };
        const answer = await post<{ has_namesake?: true }>(`students/${student.id}`, body);
        question.hidden = !answer.has_namesake;
        if (answer.has_namesake) return;
        dialog.close();
        await refresh();
      });
    const question = h(
      "div",
      { class: "row tools", role: "alert", hidden: true },
      h("p", {}, "The class has another of that name, who has never come."),
      button("Same person: drop the other", send(true)),
      button("Keep both", send(false)),
    );
    const dialog = openDialog(
      "Rename",
      form(
        send(),
        {},
        h(
          "p",
          {},
          "Their token, code and marks stay. A bot that they have in a shared world must be sent in again.",
        ),
        h("label", { class: "field" }, "Name", name),
        own.element,
        question,
        h("button", { class: "primary wide" }, "Rename"),
      ),
    );
  };
  const renewToken = (student: Student): void => {
    const renew = (): void => {
      dialog.close();
      fault.attempt(() =>
        change(student, "new-token").then(() => (location.hash = `slips=${student.id}`)),
      );
    };
    const dialog = openDialog(
      "A new token",
      form(
        renew,
        {},
        h("p", {}, `This signs ${student.label} out everywhere, and their old slip stops working.`),
        h("button", { class: "primary wide" }, "Make a new token"),
      ),
    );
  };
  const rowOf = (student: Student): HTMLElement => {
    const { id, label, muted, removed } = student;
    const act = (text: string, work: () => void, title: string, key = text): HTMLElement =>
      button(text, work, { title, "data-key": `${id} ${key}`, "aria-label": `${text}: ${label}` });
    const order = (action: string) => (): void => fault.attempt(() => change(student, action));
    const notes = [
      removed && "removed",
      muted && "muted",
      student.is_listed === false && "not on the last list",
    ];
    return h(
      "tr",
      { class: removed && "removed" },
      h(
        "th",
        { scope: "row" },
        label,
        h("small", { class: "hint" }, notes.filter(Boolean).join(", ")),
      ),
      h("td", {}, [...Object.values(student.ids), student.section].filter(Boolean).join(" · ")),
      h(
        "td",
        {},
        h(
          "div",
          { class: "row tools" },
          !removed && link(`#slips=${id}`, "Slip"),
          act("Rename", () => rename(student), "Their marks stay"),
          act("New token", () => renewToken(student), "For one that was lost or shared"),
          act("Reset", order("reset"), "End their bots, with no mark"),
          act(
            muted ? "Unmute" : "Mute",
            order(muted ? "unmute" : "mute"),
            "In a shared world they can then only move",
            "mute",
          ),
          act(
            removed ? "Readmit" : "Remove",
            order(removed ? "readmit" : "remove"),
            "Keep them out. Their marks stay",
            "remove",
          ),
        ),
      ),
    );
  };
  const refresh = async (): Promise<void> => {
    const { students } = await get<Overview>("overview");
    redrawKeepingFocus(body, students, () => students.map(rowOf));
  };
  await refresh();
  const element = h(
    "main",
    { class: "sheet" },
    addForm(refresh),
    h(
      "div",
      { class: "row tools" },
      h("h2", {}, "Students"),
      link("#slips", "Print all sign-in slips"),
    ),
    fault.element,
    scrolling(
      "Students",
      h("table", { class: "grid students" }, headings("Name", "From the list", "Actions"), body),
    ),
  );
  return { title: "Students", element };
}
