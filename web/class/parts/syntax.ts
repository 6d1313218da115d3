// What the editor knows of each language.
import { type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { cpp } from "@codemirror/lang-cpp";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { indentUnit, LanguageSupport, StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Language } from "../model/data";

const PROPERTIES =
  "tick seconds me place moving agents items carried heard events percepts world memory random proposals report";
const METHODS =
  "sees go_to move follow stop turn_to pick_up drop give say say_to perform propose accept reject send";

function memberNames(language: Language): string[] {
  const names = `${PROPERTIES} ${METHODS}`.split(" ");
  if (language === "cpp")
    return names.map((name) => ({ me: "self", percepts: "batch" })[name] ?? name);
  const all = [...names, "show", "act"];
  if (language === "py") return all;
  return all.map((name) => name.replace(/_(.)/, (_, letter: string) => letter.toUpperCase()));
}

function completeTurn(language: Language): (context: CompletionContext) => CompletionResult | null {
  const options = memberNames(language).map((label) => ({ label, type: "property" }));
  return (context) => {
    const typed = context.matchBefore(/\bturn\.\w*/);
    return typed && { from: typed.from + "turn.".length, options, validFor: /^\w*$/ };
  };
}

const agentSpeak = StreamLanguage.define<{ inComment: boolean }>({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^(?:<-|:-|(?:not|if|else|elif|for|while)\b)/)) return "keyword";
    if (stream.match(/^[+-]?[!?]+\w+/)) return "variableName.definition";
    if (stream.match(/^\d+(?:\.\d+)?/)) return "number";
    if (stream.match(/^[A-Z_]\w*/)) return "typeName";
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

export function syntaxOf(language: Language): Extension {
  const support = { py: python, js: javascript, cpp, asl: () => new LanguageSupport(agentSpeak) }[
    language
  ]();

  return [
    support,
    language === "asl" ? [] : support.language.data.of({ autocomplete: completeTurn(language) }),
    indentUnit.of(language === "py" ? "    " : "  "),
  ];
}
