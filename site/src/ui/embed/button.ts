import strings from "strings:embed";
import { siteUrl } from "../../runtime/site-root";
import { copyButton } from "../clipboard";
import { h } from "../dom";
import { languageOf, translator } from "../i18n";
import { type Embedded, writeFragment } from "./link";

export function embedAddress(embedded: Embedded): string {
  return siteUrl(`${languageOf()}/embed.html${writeFragment(embedded)}`);
}

/** Copies an `<iframe>` that shows `address()`. `compact` shows only its icon. */
export function embedButton(
  address: () => string,
  { height = 640, compact = false } = {},
): HTMLButtonElement {
  const label = translator(strings)("embed.copy");
  const frame = () =>
    h("iframe", {
      src: address(),
      title: document.title,
      width: "100%",
      height,
      style: "border: 0",
      allow: "clipboard-write",
    }).outerHTML;
  return copyButton(label, frame, { icon: "code", compact });
}
