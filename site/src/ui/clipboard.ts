import { cellStrings } from "./cell/strings";
import { h } from "./dom";
import { type IconName, icon } from "./icons";

const FEEDBACK_MS = 2000;

/** Plain http and cross-site frames have no usable `navigator.clipboard`. */
function copyBySelection(text: string, button: HTMLElement): boolean {
  const area = h("textarea", { class: "visually-hidden", readonly: true }, text);
  button.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  button.focus();
  return copied;
}

/** A button that copies `text()` and says whether that worked. `compact` hides its label. */
export function copyButton(
  label: string,
  text: () => string,
  options: { language?: string; icon?: IconName; title?: string; compact?: boolean } = {},
): HTMLButtonElement {
  const t = cellStrings(options.language);
  const resting = options.compact ? h("span", { class: "visually-hidden" }, label) : label;
  const caption = h("span", { "aria-live": "polite" }, resting);
  const title = options.compact ? label : options.title;
  const button = h(
    "button",
    { type: "button", class: "button quiet small", title, onclick: copy },
    icon(options.icon ?? "copy"),
    caption,
  );

  async function copy(): Promise<void> {
    const content = text();
    let copied = true;
    try {
      await navigator.clipboard.writeText(content);
    } catch {
      copied = copyBySelection(content, button);
    }
    caption.textContent = t(copied ? "view.copied" : "view.copy_failed");
    setTimeout(() => caption.replaceChildren(resting), FEEDBACK_MS);
  }

  return button;
}
