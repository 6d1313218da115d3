import { button, h } from "../../common/dom";
import { get } from "../model/api";
import type { Student } from "../model/data";
import { localAddressWarning } from "../parts/widgets";
import type { Page, PageContext } from "./page";

type Slip = Pick<Student, "id" | "label" | "ids" | "section"> & { token: string };

export async function slipsPage({ asked }: PageContext): Promise<Page> {
  const only = Number(asked.get("slips"));
  const slips = (await get<Slip[]>("tokens")).filter(({ id }) => !only || id === only);
  const address = location.origin + location.pathname;
  const slipOf = ({ label, ids, section, token }: Slip): HTMLElement =>
    h(
      "li",
      {},
      h("h2", {}, label),
      h("p", { class: "hint" }, [section, Object.values(ids)[0]].filter(Boolean).join(" · ")),
      h("p", {}, "Open ", h("code", {}, address)),
      h(
        "p",
        {},
        "Token ",
        h(
          "code",
          { class: "token" },
          ...token.match(/.{1,4}/g)!.map((part) => h("span", {}, part)),
        ),
      ),
    );
  const element = h(
    "main",
    { class: "sheet" },
    h(
      "div",
      { class: "row tools unprinted" },
      button("Print", () => print(), { class: "primary" }),
      localAddressWarning(),
    ),
    h("ul", { class: "cards slips" }, ...slips.map(slipOf)),
  );
  return { title: "Sign-in slips", element };
}
