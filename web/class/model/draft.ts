// A student's code in one language. Each change goes to the browser's storage at once, which a
// crash leaves whole and other tabs hear of, and to the server a moment later.
import { Refusal } from "../../common/access";
import { currentKey, post } from "./api";
import type { Language, LanguageData, SavedDraft } from "./data";

const SAVE_AFTER = 600;
const RETRY_AFTER = 3000;

interface LocalDraft extends SavedDraft {
  isSaved: boolean;
}

const prefixOf = (scope: string): string => `hamlet.draft ${scope} `;
const drafts = new Map<string, Draft>();

addEventListener("storage", ({ key, newValue }) => {
  if (key && newValue) drafts.get(key)?.adopt(JSON.parse(newValue) as LocalDraft);
});

export class Draft {
  /** Why the last change is not on the server. */
  fault = "";
  /** What another machine has saved meanwhile. Nothing is saved until the student has chosen. */
  conflict?: SavedDraft;
  /** For the editor that shows it. */
  onChange = (): void => undefined;
  private timer = 0;
  private saving = Promise.resolve();
  /** It must not be saved for whoever signs in next. */
  private readonly signIn = currentKey();

  private constructor(
    private readonly key: string,
    private kept: LocalDraft,
  ) {}

  static open(scope: string, activity: number, data: LanguageData): Draft {
    const key = `${prefixOf(scope)}${activity} ${data.language}`;
    const { code, version } = data.draft ?? { code: data.starter, version: 0 };
    const local = JSON.parse(localStorage.getItem(key) ?? "null") as LocalDraft | null;
    const isNewer = local && (!local.isSaved || local.version > version);
    const kept = isNewer ? local : { code, version, isSaved: true };
    const known = drafts.get(key);
    const draft = known?.signIn === currentKey() ? known : new Draft(key, kept);
    drafts.set(key, draft);
    draft.adopt(kept);
    return draft;
  }

  /** Saves what is unsaved, and takes all that is safe on the server off this machine. */
  static async clearAll(scope: string): Promise<void> {
    for (const key of Object.keys(localStorage).filter((one) => one.startsWith(prefixOf(scope)))) {
      const draft =
        drafts.get(key) ?? new Draft(key, JSON.parse(localStorage.getItem(key)!) as LocalDraft);
      await draft.save();
      if (draft.isSaved) localStorage.removeItem(key);
    }
    drafts.clear();
  }

  get code(): string {
    return this.kept.code;
  }

  get isSaved(): boolean {
    return this.kept.isSaved;
  }

  get language(): Language {
    return this.key.split(" ").at(-1) as Language;
  }

  change(code: string): void {
    if (code === this.code) return;
    this.keep({ ...this.kept, code, isSaved: false });
    this.saveIn(SAVE_AFTER);
  }

  /** From another tab, which saves it unless it is closed first. */
  adopt(kept: LocalDraft): void {
    this.kept = kept;
    if (kept.isSaved) this.conflict = undefined;
    else this.saveIn(2 * SAVE_AFTER);
    this.onChange();
  }

  /** Ends a conflict: this code takes the place of the other. */
  overrule(): void {
    const { version } = this.conflict ?? this.kept;
    this.conflict = undefined;
    this.keep({ code: this.code, version, isSaved: false });
    void this.save();
  }

  save(): Promise<void> {
    return (this.saving = this.saving.then(() => this.send()));
  }

  private saveIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.save(), milliseconds);
  }

  private keep(kept: LocalDraft): void {
    this.kept = kept;
    localStorage.setItem(this.key, JSON.stringify(kept));
    this.onChange();
  }

  private async send(): Promise<void> {
    if (this.isSaved || this.conflict || this.signIn !== currentKey()) return;
    const { code, version } = this.kept;
    try {
      const answer = await post<{ version: number; conflict?: SavedDraft }>(
        `activities/${this.key.split(" ").at(-2)}/draft`,
        { language: this.language, code, version },
      );
      this.fault = "";
      if (!answer.conflict) {
        const latest = Math.max(answer.version, this.kept.version);
        return this.keep({ code: this.code, version: latest, isSaved: this.code === code });
      }
      // Another tab here may have saved first, and told of it since.
      if (this.kept.version < answer.conflict.version) this.conflict = answer.conflict;
      else this.saveIn(0);
    } catch (error) {
      this.fault = (error as Error).message;
      if (!(error instanceof Refusal && error.status === 413)) this.saveIn(RETRY_AFTER);
    }
    this.onChange();
  }
}
