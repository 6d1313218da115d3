// A class server, and what a student does on its page.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, start } from "../support/browser.mjs";

let classes = 0;

export const lessonFile = (path) =>
  readFileSync(new URL(`../../lessons/${path}`, import.meta.url), "utf8");

export async function serveClass(t, names, ...flags) {
  writeFileSync(join(folder, "names.txt"), names.join("\n"));
  const out = `--out=class${++classes}`;
  const server = start(t, "class", "names.txt", "--port=0", "--json", out, ...flags);
  const { teacher, ports } = JSON.parse((await server.line(/^\{.*/))[0]);
  const [address, teacherToken] = teacher.split("#token=");
  const api = async (token, path, body) => {
    const answer = await fetch(`${address}api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(await answer.text());
    return answer.json();
  };
  const tokens = (await api(teacherToken, "tokens")).map(({ token }) => token);
  const { activities } = await api(teacherToken, "class");
  return {
    ...server,
    address,
    teacher,
    tokens,
    api,
    idOf: (name) => activities.find((one) => one.name.endsWith(name)).id,
    /** On the same ports and folder, once this one has stopped. */
    again: (t) => start(t, "class", `--port=${ports.web - 4}`, "--json", out).line(/^\{/),
  };
}

export const editorOf = (page) => page.getByRole("textbox", { name: "Code" });

/** As if it were pasted, so that nothing is indented or closed on the way. */
export async function paste(page, code) {
  await editorOf(page).click();
  await page.keyboard.press("Control+a");
  await page.evaluate((text) => document.execCommand("insertText", false, text), code);
}
