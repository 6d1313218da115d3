import { form, h } from "../../common/dom";
import { signIn } from "../model/api";
import { FaultLine } from "../parts/widgets";
import type { Page } from "./page";

export function signInPage(why: string, then: () => void): Page {
  const fault = new FaultLine();
  fault.set(why);
  const token = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const element = h(
    "main",
    { class: "sign-in" },
    form(
      () => fault.attempt(() => signIn(token.value).then(then)),
      {},
      h("h2", {}, "Sign in to your class"),
      h("label", {}, "The token on your slip", token),
      fault.element,
      h("button", { class: "primary wide" }, "Sign in"),
    ),
  );
  return { title: "Sign in", element, onShown: () => token.focus() };
}
