// How names, times and numbers are written.
import { clock as clockOfSeconds } from "../../common/time";
import { TICKS_PER_SECOND } from "./data";

export const spaced = (name: string): string => name.replaceAll("_", " ");

/** A name is written with blanks, and a sentence as it is. */
export const inWords = (text: string): string => (text.includes(" ") ? text : spaced(text));

/** Those of the chat grammar. */
export const SMILEY = /(:-[()*O]|>:@|#!)/;

export const clock = (tick: number): string => clockOfSeconds(tick / TICKS_PER_SECOND);

export function signed(value: number, digits = 2): string {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
