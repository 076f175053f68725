/** From a line that the answer names to that line in the notebook, and back. */
import type { Spot } from "../../protocol/lucky";
import { h } from "../dom";
import { icon } from "../icons";
import { button } from "../workbook/elements";
import type { Inquiry } from "./inquiry";
import { t } from "./strings";

export const placeName = ({ cell, line }: Spot): string => t("lucky.place", { cell, line });

export function lineButton(inquiry: Inquiry, spot: Spot): HTMLElement {
  const code = inquiry.question?.cells[spot.cell - 1] ?? "";
  const onclick = () => {
    if (inquiry.notebook?.reveal?.(spot)) offerReturn(link);
    else showCell(link, spot, code);
  };
  const link = h(
    "button",
    { type: "button", class: "line-link", onclick },
    h("span", {}, placeName(spot)),
    " ",
    h("code", {}, code.split("\n")[spot.line - 1]?.trim(), spot.module && `  → ${spot.module}`),
  );
  return link;
}

/** It stays in sight until the answer does. */
function offerReturn(link: HTMLElement): void {
  const panel = link.closest(".lucky") as HTMLElement;
  const onclick = () => {
    (link.isConnected ? link : panel).scrollIntoView({ block: "center" });
    link.focus();
    back.remove();
  };
  const back = h(
    "button",
    { type: "button", class: "button primary way-back", onclick },
    icon("up"),
    t("lucky.back"),
  );
  panel.querySelector(".way-back")?.remove();
  panel.append(back);
  let hasLeft = false;
  const watcher = new IntersectionObserver((entries) => {
    back.hidden = entries.at(-1)?.isIntersecting ?? false;
    hasLeft ||= !back.hidden;
    if (!(hasLeft && back.hidden)) return;
    back.remove();
    watcher.disconnect();
  });
  watcher.observe(link);
}

/** For a notebook that is not on the page. */
function showCell(link: HTMLElement, spot: Spot, code: string): void {
  const lines = code.split("\n").map((text, at) => {
    return h(at + 1 === spot.line ? "mark" : "span", { "data-number": at + 1 }, text || " ");
  });
  const title = placeName(spot);
  const dialog: HTMLDialogElement = h(
    "dialog",
    { class: "cell-view", "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h("h3", {}, title),
      button(t("lucky.close"), () => dialog.close(), "quiet"),
    ),
    h("pre", { dir: "ltr", tabindex: 0 }, ...lines),
  );
  link.closest(".lucky")?.append(dialog);
  dialog.showModal();
  lines[spot.line - 1]?.scrollIntoView({ block: "center" });
}
