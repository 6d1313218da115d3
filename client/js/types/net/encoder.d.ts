/** @param {Reply} reply */
export function replyLines({ done, commands, report, lost }: Reply): string;
/** @param {Join} join */
export function joinLine(join: Join): string;
export const LEAVE_LINE: "DISCONNECT\r\n";
import type { Reply } from "../messages.js";
import type { Join } from "../messages.js";
