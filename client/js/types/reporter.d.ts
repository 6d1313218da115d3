/** Events go out at once; levels and notes only when they change. */
export class Reporter {
    /** Whether levels go out this tick; a mind may skip working them out otherwise. */
    levelsDue: boolean;
    /**
     * @param {string} from
     * @param {string} to
     */
    transition(from: string, to: string, reason?: string): void;
    /**
     * An event as the mind judged it, with the emotions that it elicited.
     * @param {string} event
     * @param {Omit<Appraisal, "event">} [details]
     */
    appraisal(event: string, { cause, target, variables, emotions, grounds }?: Omit<Appraisal, "event">): void;
    /**
     * Why it gives a command or enters a state. `turn.because` is the short way.
     * @param {string} deed
     * @param {string} detail
     * @param {string} text
     * @param {Attributes} [grounds]
     */
    reason(deed: string, detail: string, text: string, grounds?: Attributes): void;
    /**
     * Sent to 0.001. The usual groups are emotion, mood, feeling and personality.
     * @param {string} group
     * @param {string} name
     * @param {number} value
     */
    level(group: string, name: string, value: number): void;
    /**
     * Anything else. Dotted names make a tree.
     * @param {string} name
     * @param {Value} value
     */
    note(name: string, value: Value): void;
    flush(): Required<Report>;
    #private;
}
import type { Appraisal } from "./messages.js";
import type { Attributes } from "./values.js";
import type { Value } from "./values.js";
import type { Report } from "./messages.js";
