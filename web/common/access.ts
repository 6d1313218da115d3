// The page's token: where it comes from, where it is kept, and the requests that carry it.
import { button, form, h, openDialog, setText } from "./dom";
import { recall, remember } from "./storage";

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const UNREACHABLE = "the server cannot be reached";

export const needsToken = (error: unknown): boolean =>
  error instanceof Refusal && error.status === 401;

/** A page of ours that frames this one hands it over on the frame, so that no address holds it. */
export const savedToken = (): string =>
  (window.frameElement as HTMLElement | null)?.dataset.token ?? recall<string>("token") ?? "";

export const withToken = (address: string, token: string): string =>
  token ? `${address}#token=${encodeURIComponent(token)}` : address;

/** Takes it out of the address, which a lecture hall can read. Returns whether there was one. */
function takeToken(): boolean {
  const token = /[#&]token=([^&]*)/.exec(location.hash);
  if (!token) return false;
  const rest = location.hash.replace(token[0], "").replace(/^&/, "#");
  history.replaceState(null, "", location.pathname + location.search + rest);
  // Not by URLSearchParams, which would turn the + of a base64 token into a blank.
  const decoded = token[1].replace(/%([0-9a-f]{2})/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
  remember("token", decoded);
  return true;
}

/** Saves the token of `#token=`, now and whenever a link is pasted over the page's address. */
export function adoptToken(): void {
  takeToken();
  addEventListener("hashchange", () => takeToken() && location.reload());
}

/** Throws a `Refusal` unless the server says yes. */
export async function request(
  address: string,
  token: string,
  options: RequestInit = {},
): Promise<Response> {
  // A header cannot hold it, and `fetch` would say so in its own terms.
  if (/[^ -~]/.test(token))
    throw new Refusal("a token has only Latin letters, digits and punctuation", 401);
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(address, { ...options, headers }).catch((error: Error) => {
    throw error instanceof TypeError ? new Error(UNREACHABLE) : error;
  });
  if (response.ok) return response;
  const text = await response.text();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Refusal(isJson ? (JSON.parse(text) as { error: string }).error : text, response.status);
}

/** Without the advice that is meant for a program. */
const causeOf = (error: unknown): string => (error as Error).message.split("; ask")[0];

type Attempt<T> = (token: string) => Promise<T>;

/** Asks until `attempt` succeeds, and saves that token. Undefined if the user gives up. */
export function askForToken<T>(why: string, attempt: Attempt<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autofocus: true });
    const fault = h("p", { class: "fault", role: "alert" });
    const submit = async (): Promise<void> => {
      const token = input.value.trim();
      try {
        const result = await attempt(token);
        remember("token", token);
        resolve(result);
        dialog.close();
      } catch (error) {
        setText(fault, causeOf(error));
      }
    };
    const fields = [h("p", {}, why), h("label", { class: "field" }, "Token", input), fault];
    const dialog = openDialog(
      "A token is needed",
      form(() => void submit(), {}, ...fields, h("button", { class: "primary wide" }, "Go on")),
    );
    dialog.addEventListener("close", () => resolve(undefined));
  });
}

function offerToAskAgain(): Promise<void> {
  return new Promise((resolve) => {
    const again = button("Enter a token", () => resolve(note.remove()), { class: "primary" });
    const note = h("p", { class: "empty" }, "This page needs a token. ", again);
    document.body.prepend(note);
    again.focus();
  });
}

/** For what a page cannot do without: tries the saved token, then asks until one fits. */
export async function gainEntry<T extends object>(attempt: Attempt<T>): Promise<T> {
  let why = "Whoever runs this server has one for you, or a link.";
  try {
    return await attempt(savedToken());
  } catch (error) {
    if (!needsToken(error)) throw error;
    if (savedToken()) why = `The one that you gave is refused: ${causeOf(error)}. ${why}`;
  }
  for (;;) {
    const result = await askForToken(why, attempt);
    if (result) return result;
    await offerToAskAgain();
  }
}
