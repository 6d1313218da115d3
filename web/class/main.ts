import "../common/base.css";
import "../common/prose.css";
import "./workspace.css";
import "./style.css";
import { button, h, show } from "../common/dom";
import { currentKey, get, signIn, signOut } from "./model/api";
import type { ClassData } from "./model/data";
import { Draft } from "./model/draft";
import { sentence } from "./model/words";
import { coursePage } from "./pages/course";
import { overviewPage } from "./pages/overview";
import type { Page, PageContext } from "./pages/page";
import { projectorPage } from "./pages/projector";
import { runPage, studentsDraftPage } from "./pages/review";
import { schedulePage } from "./pages/schedule";
import { signInPage } from "./pages/sign_in";
import { slipsPage } from "./pages/slips";
import { studentsPage } from "./pages/students";
import { workbenchPage } from "./pages/workbench";

type Builder = (context: PageContext) => Page | Promise<Page>;

/** By the first of these keys that the address has. */
const PAGES: [key: string, Builder][] = [
  ["run", runPage],
  ["match", runPage],
  ["student", studentsDraftPage],
  ["activity", workbenchPage],
  ["students", studentsPage],
  ["slips", slipsPage],
  ["lessons", schedulePage],
  ["projector", projectorPage],
];
const HOMES: Record<ClassData["me"]["rank"], Builder> = {
  student: coursePage,
  teacher: overviewPage,
  projector: projectorPage,
};
const MENUS: Record<ClassData["me"]["rank"], Record<string, string>> = {
  student: { Course: "#" },
  teacher: { Class: "#", Students: "#students", Lessons: "#lessons", Projector: "#projector" },
  projector: {},
};

let current = new AbortController();

function display({ title, element, onShown }: Page, me?: ClassData["me"]): void {
  const leave = async (scope: string): Promise<void> => {
    await Draft.clearAll(scope);
    await signOut();
    history.replaceState(null, "", location.pathname);
    await route();
  };
  const menu = Object.entries(MENUS[me?.rank ?? "projector"]).map(([name, href]) =>
    h("a", { href, "aria-current": href === (location.hash || "#") && "page" }, name),
  );
  const manual = h("a", { href: "manual/", target: "_blank" }, "Manual");
  const bar = h(
    "header",
    { class: "bar unprinted" },
    h("h1", { tabindex: -1 }, "Hamlet", h("small", {}, title)),
    h("nav", { class: "row" }, ...menu, me?.rank !== "projector" && manual),
    me &&
      h(
        "div",
        { class: "row" },
        h("span", {}, me.name),
        button("Sign out", () => void leave(me.scope)),
      ),
  );
  document.title = `${title} · Hamlet`;
  show(document.body, bar, element);
  scrollTo(0, 0);
  bar.querySelector("h1")!.focus();
  onShown?.();
}

/** Takes it out of the address, and out of the browser's history, before anything else is done. */
function takeToken(): string | undefined {
  const token = /[#?&]token=([^&#]*)/.exec(location.href)?.[1];
  if (token === undefined) return undefined;
  const rest = location.hash
    .slice(1)
    .split("&")
    .filter((part) => part && !part.startsWith("token="));
  history.replaceState(null, "", location.pathname + (rest.length > 0 ? `#${rest.join("&")}` : ""));
  return token;
}

async function route(why = "", justSignedIn = false): Promise<void> {
  current.abort();
  const shown = (current = new AbortController()).signal;
  const token = takeToken();
  const askToSignIn = (cause: string): void =>
    display(signInPage(cause, () => void route("", true)));
  try {
    if (token !== undefined) await signIn(token);
  } catch (error) {
    return askToSignIn((error as Error).message);
  }
  if (!currentKey()) return askToSignIn(why);
  let room: ClassData | undefined;
  try {
    room = await get<ClassData>("class");
    const today = room.activities.find(({ id, has_opened }) => id === room!.featured && has_opened);
    if ((justSignedIn || token) && today && room.me.rank === "student" && !location.hash) {
      history.replaceState(null, "", `#activity=${today.id}`);
    }
    const asked = new URLSearchParams(location.hash.slice(1));
    const build = PAGES.find(([key]) => asked.has(key))?.[1] ?? HOMES[room.me.rank];
    const page = await build({ room, asked, shown });
    if (!shown.aborted) display(page, room.me);
  } catch (error) {
    if (shown.aborted) return;
    const text = h("p", { role: "alert" }, sentence((error as Error).message));
    display(
      {
        title: "Class",
        element: h(
          "main",
          { class: "empty" },
          text,
          button("Try again", () => void route()),
        ),
      },
      room?.me,
    );
  }
}

addEventListener("hashchange", () => void route());
addEventListener("signedout", (event) => void route((event as CustomEvent<string>).detail));
void route();
