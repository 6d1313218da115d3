/** @file The native text dialect, as an agent writes it. */

import { spelling } from "../commands.js";
import { PROTOCOL_VERSION } from "../messages.js";

/** @import { Command } from "../commands.js" */
/** @import { Join, Reply, Report } from "../messages.js" */
/** @import { Attributes, Value } from "../values.js" */

const IDS_IN_A_LINE = 1000;
/** @type {Record<string, string>} */
const ESCAPES = { "\\": "\\\\", "}": "\\}", "\r": "\\r", "\n": "\\n" };

export const LEAVE_LINE = "DISCONNECT\r\n";

/** @param {unknown} value */
function plain(value) {
  if (typeof value === "boolean") return value ? "True" : "False";
  return String(value).replace(/[\\}\r\n]/g, (found) => ESCAPES[found]);
}

/** @param {Value} value */
function typed(value) {
  if (typeof value === "string") return `"${plain(value)}"`;
  if (Array.isArray(value)) return `[${value}]`;
  // Written in digits alone, it would pass for a whole number, which may not fit 64 bits.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return value.toExponential();
  }
  return plain(value);
}

/** @param {Attributes} [values] */
function attributes(values = {}, prefix = "@") {
  // A blank would end the key early. Escaped, it gets the server's error about names.
  return Object.entries(values)
    .map(([name, value]) => ` {${prefix}${plain(name).replaceAll(" ", "\\x20")} ${typed(value)}}`)
    .join("");
}

/**
 * @param {string} word
 * @param {Record<string, unknown>} [pairs] One whose value is undefined is left out.
 */
function line(word, pairs = {}, rest = "") {
  const written = Object.entries(pairs)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` {${key} ${plain(value)}}`);
  return `${word}${written.join("")}${rest}\r\n`;
}

/** @param {Command} command */
function commandLine(command) {
  const [word, pairs] = spelling(command);
  return line(word, pairs, "attributes" in command ? attributes(command.attributes) : "");
}

/** @param {Report} report */
function* reportLines(report) {
  for (const { from, to, reason } of report.transitions) {
    yield line("STATE", { From: from, To: to, Reason: reason });
  }
  for (const { event, cause, target, variables, emotions, grounds } of report.appraisals) {
    const judged = attributes(variables, "Variable.") + attributes(emotions, "Emotion.");
    yield line(
      "APPRAISAL",
      { Event: event, Cause: cause, Target: target },
      judged + attributes(grounds, "Ground."),
    );
  }
  for (const { deed, detail, text, grounds } of report.reasons ?? []) {
    yield line(
      "REASON",
      { Text: text, Deed: deed, Detail: detail },
      attributes(grounds, "Ground."),
    );
  }
  for (const { group, name, value } of report.levels) {
    yield line("LEVEL", { Group: group, Name: name, Value: value });
  }
  for (const [name, value] of Object.entries(report.notes)) {
    yield line("NOTE", {}, attributes({ [name]: value }));
  }
}

/** @param {Reply} reply */
export function replyLines({ done, commands = [], report, lost = [] }) {
  const lines = [...commands.map(commandLine), ...(report ? reportLines(report) : [])];
  for (let start = 0; start < lost.length; start += IDS_IN_A_LINE) {
    lines.push(line("LOST", { Messages: lost.slice(start, start + IDS_IN_A_LINE) }));
  }
  if (done) lines.push(line("DONE", { Tick: done > 0 ? done : undefined }));
  return lines.join("");
}

/** @param {Join} join */
export function joinLine(join) {
  const pairs = {
    Name: join.name || undefined,
    Protocol: PROTOCOL_VERSION,
    AppliesLoss: join.appliesLoss,
    SkipMap: join.skipMap,
    Resumable: join.resumable,
    Token: join.token || undefined,
    Secret: join.secret || undefined,
    Session: join.session || undefined,
  };
  return line("INIT", pairs, attributes(join.shown));
}
