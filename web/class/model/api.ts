// The sign-in's key, and the requests that carry it. A token itself is never kept.
import { needsToken, Refusal, request } from "../../common/access";
import type { ClassData } from "./data";

const KEY = `hamlet.class ${location.pathname}`;

// A projector's key is kept for its tab only, so that it does not replace the teacher's.
let key = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "";

addEventListener("storage", (event) => {
  if (event.key === KEY && !sessionStorage.getItem(KEY)) location.reload();
});

export const currentKey = (): string => key;

/** Dispatches the event "signedout" if the sign-in has ended. */
export async function send(method: string, path: string, body?: object): Promise<Response> {
  try {
    return await request(`api/${path}`, key, { method, body: body && JSON.stringify(body) });
  } catch (error) {
    if (needsToken(error) && key && !path.startsWith("sign-")) {
      forgetKey();
      dispatchEvent(new CustomEvent("signedout", { detail: (error as Error).message }));
    }
    throw error instanceof Refusal ? error : new Refusal("the class server does not answer", 0);
  }
}

export const get = async <T>(path: string): Promise<T> =>
  (await send("GET", path)).json() as Promise<T>;

export const post = async <T>(path: string, body: object = {}): Promise<T> =>
  (await send("POST", path, body)).json() as Promise<T>;

function forgetKey(): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (storage.getItem(KEY) === key) storage.removeItem(KEY);
  }
  key = "";
}

export async function signIn(token: string): Promise<void> {
  key = (await post<{ key: string }>("sign-in", { token })).key;
  const { me } = await get<ClassData>("class");
  sessionStorage.removeItem(KEY);
  (me.rank === "projector" ? sessionStorage : localStorage).setItem(KEY, key);
}

/** This browser forgets the key, even if the server cannot be told. */
export async function signOut(): Promise<void> {
  await post("sign-out").catch(() => undefined);
  forgetKey();
}

export const pause = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Does the work now, and again after each pause, for as long as the page is shown. */
export async function repeat(
  milliseconds: number,
  shown: AbortSignal,
  work: () => Promise<void>,
  onFault: (fault: string) => void,
): Promise<void> {
  for (let isFirst = true; !shown.aborted; isFirst = false) {
    if (isFirst || !document.hidden) {
      await work().then(
        () => onFault(""),
        (error: Error) => onFault(error.message),
      );
    }
    await pause(milliseconds);
  }
}
