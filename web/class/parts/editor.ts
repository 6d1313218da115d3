import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import {
  bracketMatching,
  defaultHighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { Language } from "../model/data";
import type { CodeError } from "../model/errors";
import { syntaxOf } from "./syntax";

export class Editor {
  private readonly view = new EditorView();
  readonly element = this.view.dom;

  get code(): string {
    return this.view.state.doc.toString();
  }

  /** Without `onChange`, the code can only be read. */
  open(code: string, language: Language, onChange?: (code: string) => void): void {
    const extensions = [
      lineNumbers(),
      EditorView.lineWrapping,
      lintGutter(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      // Enter must always start a new line, so a completion has to be chosen first.
      autocompletion({ selectOnOpen: false }),
      highlightActiveLine(),
      syntaxHighlighting(defaultHighlightStyle),
      syntaxOf(language),
      // The page handles this key, and runs the bot.
      keymap.of([{ key: "Mod-Enter", run: () => true }]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      keymap.of(onChange ? [indentWithTab] : []),
      EditorState.readOnly.of(!onChange),
      EditorView.contentAttributes.of({ "aria-label": "Code" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange?.(this.code)),
    ];
    this.view.setState(EditorState.create({ doc: code, extensions }));
  }

  /** As one step that can be undone. It leaves the cursor where the texts agree. */
  replace(code: string): void {
    const old = this.code;
    if (code === old) return;
    let [from, tail] = [0, 0];
    const shorter = Math.min(old.length, code.length);
    while (from < shorter && old[from] === code[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === code.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from, to: old.length - tail, insert: code.slice(from, code.length - tail) },
      annotations: isolateHistory.of("full"),
    });
  }

  mark(errors: CodeError[]): void {
    const { state } = this.view;
    const diagnostics = errors.map(({ line, message }) => {
      const { from, to, text } = this.lineAt(line);
      return {
        from: from + Math.max(text.search(/\S/), 0),
        to,
        message,
        severity: "error" as const,
      };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
    if (diagnostics.length > 0)
      this.view.dispatch({ effects: EditorView.scrollIntoView(diagnostics[0].from) });
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.lineAt(line).to }, scrollIntoView: true });
    this.view.focus();
  }

  private lineAt(line: number): { from: number; to: number; text: string } {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(line, 1), doc.lines));
  }
}
