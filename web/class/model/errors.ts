// Finds the lines of a bot that its compiler or its crash has named.
import type { Language, Result } from "./data";

export interface CodeError {
  line: number;
  message: string;
}

/** For errors whose own words do not lead to the cause. */
const ADVICE: [RegExp, string][] = [
  [/^EOFError/, "A bot has no keyboard, so input() cannot work."],
  [/abstract.*think/, "Your class needs a method that is spelt think."],
];

function inPython(text: string): CodeError[] {
  const start = Math.max(text.lastIndexOf("Traceback"), text.lastIndexOf("had not returned"), 0);
  const trace = text.slice(start);
  const line = [...trace.matchAll(/File "(?:[^"]*\/)?bot\.py", line (\d+)/g)].at(-1)?.[1];
  const message = trace.startsWith("had not")
    ? "think() never returned from here."
    : /^[ |]*([\w.]+(?:Error|Exception|Exit|Iteration)\b.*)$/m.exec(trace)?.[1];
  const words = message ?? trace.trim().split("\n").at(-1)!;
  const advice = ADVICE.find(([pattern]) => pattern.test(words))?.[1];
  return line ? [{ line: Number(line), message: advice ? `${words}. ${advice}` : words }] : [];
}

function inJavaScript(text: string): CodeError[] {
  const line = /\bbot\.js:(\d+)/.exec(text)?.[1];
  const message = /\b\w*Error\b.*?: .*$/m.exec(text)?.[0];
  return line ? [{ line: Number(line), message: message ?? "It failed here." }] : [];
}

/** As in "bot.cpp:3:9: error: ...". */
function inCompilerForm(text: string): CodeError[] {
  return [
    ...text.matchAll(/\bbot\.(?:cpp|asl):(\d+)(?::\d+)?:? +(?!note|warning|required|In )(.+)/g),
  ].map(([, line, message]) => ({ line: Number(line), message }));
}

export function errorsIn(text: string, language: Language): CodeError[] {
  return { py: inPython, js: inJavaScript, cpp: inCompilerForm, asl: inCompilerForm }[language](
    text,
  );
}

/** All that may name a line. A bot that played to the end has none, unless it is AgentSpeak. */
export function errorsOf(result: Result, language: Language): CodeError[] {
  const own = result.teams?.find((team) => team.is_own);
  const failed = own ? own.forfeit : result.checks?.[0].passed === false;
  if (!failed && language !== "asl") return [];
  const printed = result.replays?.flatMap(({ prints }) => prints ?? []).map(([, , text]) => text);
  const texts = [own?.build_error, result.checks?.[0].text, ...(printed ?? [])];
  const errors = errorsIn(texts.filter(Boolean).join("\n"), language);
  return [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()].slice(0, 20);
}
