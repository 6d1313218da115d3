import { strToU8, zipSync } from "fflate";
import { button, download, h } from "../../common/dom";
import { get } from "../model/api";
import type { Activity } from "../model/data";
import { FaultLine } from "./widgets";

async function downloadKit({ id, name }: Activity): Promise<void> {
  const files = await get<Record<string, string>>(`activities/${id}/kit`);
  const folder = name.replaceAll("/", "_");
  const zip = zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [`${folder}/${path}`, strToU8(text)]),
    ),
  );
  download(`${folder}.zip`, new Blob([zip as BlobPart]));
}

/** How to play from one's own editor and debugger. `saved` waits for the draft. */
export function ownMachine(
  activity: Activity,
  botPort: number,
  saved: () => Promise<void>,
): HTMLElement {
  const fault = new FaultLine();
  const url = `gamebots://${location.hostname}:${botPort}/${/^[\w-]+$/.test(activity.name) ? activity.name : `id${activity.id}`}`;
  const fetchKit = (): void => fault.attempt(() => saved().then(() => downloadKit(activity)));
  return h(
    "div",
    { class: "prose" },
    h(
      "p",
      {},
      "You can also play from your own editor and debugger. That needs Python 3.9 or later.",
    ),
    h("p", {}, button("Download your folder", fetchKit)),
    fault.element,
    h(
      "p",
      {},
      "Unpack it, edit ",
      h("code", {}, "bot.py"),
      ", and run ",
      h("code", {}, "python3 play.py"),
      " (on Windows, ",
      h("code", {}, "py play.py"),
      "). The folder holds your token, so keep it to yourself.",
    ),
    h("p", {}, "A bot in any other language joins with:"),
    h("pre", { tabindex: 0 }, `--connect ${url} --token YOUR_TOKEN`),
  );
}
