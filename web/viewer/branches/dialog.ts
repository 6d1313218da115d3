// "What if…": the choice of one change, at the playhead.
import { askForToken, needsToken } from "../../common/access";
import { form, h, openDialog, setText, show } from "../../common/dom";
import { clock } from "../model/text";
import type { Viewer } from "../model/viewer";
import { offeredChanges, playBranch, type Branch, type Change } from "./requests";

const TITLE = "What if…";
const GROUPS: [label: string, kinds: Change["kind"][]][] = [
  ["A message is lost", ["lose"]],
  ["A lost message arrives", ["deliver"]],
  ["Someone is absent", ["absence"]],
  ["A trait is moved", ["trait"]],
  ["Only chance differs", []],
];

const code = (text: string): HTMLElement => h("code", {}, text);

function explainOffline(tick: number): void {
  openDialog(
    TITLE,
    h(
      "p",
      {},
      "A branch is played by the world's rules and the cast's minds, and an exported page has neither. Open the recording with ",
      code(`hamlet replay FILE --watch --tick ${tick}`),
      " to fork it here.",
    ),
  );
}

/** Undefined if the user has no control token to give. */
async function changesAt(viewer: Viewer, tick: number): Promise<Change[] | undefined> {
  const ask = (token?: string): Promise<Change[]> =>
    offeredChanges(viewer.connection, tick, viewer.selected, token);
  try {
    return await ask();
  } catch (error) {
    if (!needsToken(error)) throw error;
    return askForToken("Playing a branch takes the control token.", ask);
  }
}

function optionFor({ id, kind, fork, words }: Change): HTMLOptionElement {
  const label = kind === "lose" || kind === "deliver" ? `${clock(fork + 1)}  ${words}` : words;
  return h("option", { value: id, title: label }, label);
}

function chooseAmong(
  viewer: Viewer,
  tick: number,
  changes: Change[],
  take: (branch: Branch) => Promise<void>,
): void {
  const agent = viewer.selected;
  const list = h("select", { size: 8, required: true, "aria-label": "The change" });
  const reseeds = h("input", { type: "checkbox", onchange: () => offerSeed() });
  const seed = h("input", {
    type: "number",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: true,
    value: (viewer.introduction.seed ?? 0) + 1,
    "aria-label": "Seed",
  });
  const offerSeed = (): void => void (seed.disabled = !reseeds.checked);
  const fault = h("p", { class: "fault", role: "alert" });
  const go = h("button", { class: "primary wide" }, "Play the branch");

  const groups = GROUPS.map(([label, kinds]) => {
    const offered = changes.filter(({ kind }) => kinds.includes(kind));
    const isChance = kinds.length === 0;
    const onchange = (): void => {
      show(list, ...offered.map(optionFor));
      list.value = (offered.findLast(({ fork }) => fork < tick) ?? offered[0])?.id ?? "";
      list.hidden = list.disabled = reseeds.disabled = reseeds.checked = isChance;
      offerSeed();
    };
    const disabled = !isChance && offered.length === 0;
    const radio = h("input", { type: "radio", name: "kind", disabled, onchange });
    return { radio, label: h("label", {}, radio, label) };
  });

  const submit = async (): Promise<void> => {
    go.disabled = true;
    setText(go, "Playing…");
    try {
      const wanted = { tick, agent, change: list.value };
      const chance = reseeds.checked ? { seed: seed.valueAsNumber } : {};
      const branch = await playBranch(viewer.connection, { ...wanted, ...chance });
      if (dialog.open) await take(branch);
      dialog.close();
    } catch (error) {
      setText(fault, `Not played: ${(error as Error).message}.`);
      setText(go, "Play the branch");
      go.disabled = false;
    }
  };
  const dialog = openDialog(
    TITLE,
    form(
      () => void submit(),
      {},
      h("p", {}, `The story forks at ${clock(tick)}, or just before the message that you choose.`),
      h("fieldset", { "aria-label": "The kind of change" }, ...groups.map(({ label }) => label)),
      list,
      h("div", { class: "row" }, h("label", {}, reseeds, "Draw chance anew, from seed"), seed),
      fault,
      go,
    ),
  );
  dialog.classList.add("what-if");
  groups.find(({ radio }) => !radio.disabled)!.radio.click();
}

/** Stops the playhead, asks what to change there, and gives `take` the branch. */
export async function askWhatIf(
  viewer: Viewer,
  take: (branch: Branch) => Promise<void>,
): Promise<void> {
  const { tick } = viewer.playback;
  viewer.playback.stopAt(tick);
  if (viewer.connection.offline) return explainOffline(tick);
  try {
    const changes = await changesAt(viewer, tick);
    if (changes) chooseAmong(viewer, tick, changes, take);
  } catch (error) {
    openDialog(TITLE, h("p", { class: "fault" }, `No branch: ${(error as Error).message}.`));
  }
}
