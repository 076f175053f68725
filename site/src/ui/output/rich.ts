import styles from "../../../styles/html-output.css";
import type { Output } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import { h } from "../dom";
import { styleSheet } from "../shadow";
import { drawOrExplain } from "./deferred";
import { sanitize } from "./sanitize";

type Image = Extract<Output, { kind: "image" }>;

export type Clean = (html: string) => Promise<DocumentFragment>;

const withStyles: Clean = (html) => sanitize(html, { keepStyles: true });

/** A value's own HTML, in a shadow root so that its styles reach nothing else. */
export function renderHtml(
  html: string,
  language?: string,
  clean: Clean = withStyles,
): HTMLElement {
  const host = h("div", { dir: "ltr" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styleSheet(styles)];
  const label = cellStrings(language)("output.text");
  const box = h(
    "div",
    { class: "html-output table-scroll", tabindex: 0, role: "group", "aria-label": label },
    host,
  );
  const draw = async () => root.append(await clean(html));
  drawOrExplain(box, draw, language);
  return box;
}

export function imageAddress({ mime, data }: Image): string {
  return mime === "image/svg+xml"
    ? `data:${mime};charset=utf-8,${encodeURIComponent(data.toWellFormed())}`
    : `data:${mime};base64,${data}`;
}

/** As an `<img>`, where SVG can neither run scripts nor load files. */
export function renderImage(image: Image, language?: string): HTMLElement {
  const alt = image.alt || cellStrings(language)("output.figure");
  return h("img", { class: "figure", src: imageAddress(image), alt });
}
