import { button, h, openDialog, setText } from "../../common/dom";
import {
  LANGUAGE_NAMES,
  type ActivityData,
  type Language,
  type LanguageData,
  type SavedDraft,
} from "../model/data";
import { Draft } from "../model/draft";
import type { Editor } from "./editor";

const LAST_LANGUAGE = "hamlet.language";

/** The language of the latest draft, or else the student's usual one if the lesson starts in it. */
export function firstLanguage(languages: LanguageData[]): LanguageData {
  const rank = ({ language, draft, has_starter }: LanguageData): number =>
    draft?.saved ??
    Number(has_starter) * 2 + Number(language === localStorage.getItem(LAST_LANGUAGE));
  return languages.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** Ties the editor to the student's drafts, one for each language. */
export class DraftPane {
  readonly choice: HTMLSelectElement;
  readonly status = h("small", { class: "saving", role: "status" });
  readonly restart = button("Starter", () => this.replace(this.data.starter), {
    title: "Go back to the starter. Undo brings your code back.",
  });
  draft!: Draft;
  private dialog?: HTMLDialogElement;

  constructor(
    private readonly editor: Editor,
    private readonly scope: string,
    private readonly activity: ActivityData,
    shown: AbortSignal,
  ) {
    const usable = activity.languages.filter(
      (one) => one.can_run || one.draft || one.language === "py",
    );
    const hasStarters = usable.some((one) => one.has_starter);
    this.choice = h(
      "select",
      { "aria-label": "Language", onchange: () => this.open(this.choice.value as Language) },
      ...usable.map(({ language, has_starter }) =>
        h(
          "option",
          { value: language },
          LANGUAGE_NAMES[language] + (hasStarters && !has_starter ? " (no starter)" : ""),
        ),
      ),
    );
    this.open(firstLanguage(usable).language);
    shown.addEventListener("abort", () => this.leave());
  }

  get bot(): { language: Language; code: string } {
    return { language: this.draft.language, code: this.draft.code };
  }

  open(language: Language): void {
    if (this.draft) this.leave();
    this.choice.value = language;
    localStorage.setItem(LAST_LANGUAGE, language);
    const draft = (this.draft = Draft.open(this.scope, this.activity.id, this.data));
    this.editor.open(draft.code, language, (code) => draft.change(code));
    // Not within the editor's own update.
    draft.onChange = () => queueMicrotask(() => this.update());
    this.update();
  }

  replace(code: string): void {
    this.editor.replace(code);
    this.editor.goTo(1);
  }

  private get data(): LanguageData {
    return this.activity.languages.find(({ language }) => language === this.choice.value)!;
  }

  private leave(): void {
    this.draft.onChange = () => undefined;
    void this.draft.save();
  }

  private update(): void {
    const { code, isSaved, fault, conflict } = this.draft;
    this.editor.replace(code);
    const trouble = conflict ? "it has changed elsewhere" : fault;
    setText(
      this.status,
      isSaved ? "Saved" : trouble ? `Kept only in this browser: ${trouble}` : "Saving…",
    );
    this.status.classList.toggle("fault", !isSaved && trouble !== "");
    if (!conflict) this.dialog?.close();
    else if (!this.dialog?.open) this.askWhich(conflict);
  }

  private askWhich(other: SavedDraft): void {
    const keep = (code: string) => (): void => {
      this.dialog?.close();
      this.editor.replace(code);
      this.draft.overrule();
    };
    this.dialog = openDialog(
      "Two versions",
      h("p", {}, "This bot was also changed on another machine, where it is now:"),
      h("pre", { tabindex: 0 }, other.code),
      h(
        "p",
        { class: "row" },
        button("Take that one", keep(other.code)),
        button("Keep the one here", keep(this.draft.code)),
      ),
    );
  }
}
