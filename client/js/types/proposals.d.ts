/** Each settles exactly once: a lost question and a lost answer both end as ignored. */
export class Proposals {
    /**
     * Those that this tick settled.
     * @type {SettledProposal[]}
     */
    settled: SettledProposal[];
    get pending(): Proposal[];
    /**
     * False if the same proposal to the same agent is still open.
     * @param {Proposal} proposal
     */
    open(proposal: Proposal): boolean;
    /**
     * @param {number} now
     * @param {Heard[]} heard
     */
    update(now: number, heard: Heard[]): void;
    #private;
}
/**
 * A line of speech that reached a bot.
 */
export type Heard = {
    speaker: string;
    /**
     * As it was sent.
     */
    text: string;
    chat: import("./chat.js").Chat;
    /**
     * False if it was only overheard.
     */
    forMe: boolean;
    id: number;
};
export type Proposal = {
    to: string;
    subject: string;
    expires: number;
};
export type SettledProposal = {
    to: string;
    subject: string;
    answer: "accepted" | "rejected" | "ignored";
};
