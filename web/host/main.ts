// The host's front page.
import "../common/base.css";
import "./style.css";
import { adoptToken, askForToken, gainEntry, needsToken, savedToken } from "../common/access";
import { button, download, form, h, openDialog, setText } from "../common/dom";
import { sleep } from "../common/time";
import { endSession, fetchRecording, listSessions, listWorlds, type Session } from "./api";
import { SessionList } from "./session_list";
import { openShareDialog } from "./share_dialog";
import { openStartDialog } from "./start_dialog";

const REFRESH_MILLISECONDS = 2000;

const errorLine = h("p", { class: "fault", role: "alert" });
const unlock = button("Unlock controls", () => void unlockControls());
const list = new SessionList({
  share: openShareDialog,
  download: ({ id }) => attempt("Download", () => saveRecording(id)),
  end: confirmEnd,
});
let refreshes = 0;

function showSessions(sessions: Session[]): void {
  list.update(sessions);
  unlock.hidden = sessions.every(({ tokens }) => tokens);
  setText(errorLine, "");
}

async function refresh(): Promise<void> {
  const thisRefresh = ++refreshes;
  try {
    const sessions = await listSessions(savedToken());
    // An answer that was overtaken is out of date.
    if (thisRefresh === refreshes) showSessions(sessions);
  } catch (error) {
    // The host has started again with other tokens.
    if (needsToken(error)) showSessions(await gainEntry(listSessions));
    else setText(errorLine, "The host does not answer. Trying again…");
  }
}

function attempt(what: string, work: () => Promise<void>): void {
  work().catch((error: Error) =>
    openDialog(`${what} failed`, h("p", { class: "fault", role: "alert" }, error.message)),
  );
}

async function saveRecording(id: string): Promise<void> {
  download(`${id}.hamlet`, await fetchRecording(savedToken(), id));
}

function confirmEnd({ id, world }: Session): void {
  const end = (): void => {
    dialog.close();
    attempt("Ending", () => endSession(savedToken(), id).then(refresh));
  };
  const warning = h("p", {}, `Everyone in session ${id} is sent away. Its recording is kept.`);
  const yes = h("button", { class: "primary wide" }, "End the session");
  const dialog = openDialog(`End ${world}?`, form(end, {}, warning, yes));
}

async function unlockControls(): Promise<void> {
  const why = "The host's control token lets you start, share and end sessions.";
  const sessions = await askForToken(why, async (token) => {
    const listed = await listSessions(token);
    if (listed.some(({ tokens }) => !tokens)) throw new Error("that is not the control token");
    return listed;
  });
  if (sessions) showSessions(sessions);
}

async function offerStart(): Promise<void> {
  openStartDialog(await listWorlds(savedToken()), (session) => {
    void refresh();
    openShareDialog(session);
  });
}

async function main(): Promise<void> {
  document.title = "Sessions · Hamlet";
  adoptToken();
  showSessions(await gainEntry(listSessions));
  const start = button("Start a session", () => attempt("Listing the worlds", offerStart), {
    class: "primary",
  });
  const title = h("h1", {}, "Hamlet", h("small", {}, "sessions"));
  document.body.append(
    h("header", { class: "bar" }, title, h("div", { class: "row" }, unlock, start)),
    h("main", {}, errorLine, list.element),
  );
  addEventListener("visibilitychange", () => document.hidden || void refresh());
  for (;;) {
    await sleep(REFRESH_MILLISECONDS);
    if (!document.hidden) await refresh();
  }
}

main().catch((error: Error) => {
  document.body.append(h("p", { class: "empty" }, `The page cannot start: ${error.message}`));
});
