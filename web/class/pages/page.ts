import type { ClassData } from "../model/data";

/** What a page is built from. */
export interface PageContext {
  room: ClassData;
  /** What the address says after its `#`. */
  asked: URLSearchParams;
  /** Aborts when another page takes its place. */
  shown: AbortSignal;
}

export interface Page {
  title: string;
  element: HTMLElement;
  /** Once it is in the document. */
  onShown?: () => void;
}
