/** embed.html: shows what its address names, or else helps to make such an address. */
import strings from "strings:embed";
import { siteUrl } from "../../runtime/site-root";
import type { SeedbookCell } from "../cell/element";
import { copyButton } from "../clipboard";
import { h } from "../dom";
import { SETTINGS, type SeedbookExperiment } from "../experiment/element";
import { translator } from "../i18n";
import { embedAddress, embedButton } from "./button";
import { type Embedded, readFragment } from "./link";

const t = translator(strings);

function fault(text: string): Node[] {
  return [h("p", { class: "note danger", role: "alert" }, text)];
}

/** Nothing here starts a run: that is always the reader's choice. */
function linked(lessons: string[]): Node[] {
  const link = readFragment(location.hash);
  switch (link.kind) {
    case "code":
      return [
        h("seedbook-cell", {}, link.code),
        h("p", { class: "embedded" }, t("embed.from_link")),
      ];
    case "experiment":
      return [
        h(
          "seedbook-experiment",
          Object.fromEntries(SETTINGS.map((name) => [name, link.settings[name]])),
        ),
      ];
    case "lesson":
      if (!lessons.includes(link.lesson)) return fault(t("embed.no_lesson", { name: link.lesson }));
      location.replace(`${link.lesson}.html?${new URLSearchParams({ embed: link.id })}`);
      return [];
    default:
      return fault(t(`embed.${link.kind}`));
  }
}

/** Brings the example in a `<template>` to life, with the buttons that copy its address. */
function sample<T extends HTMLElement>(id: string, describe: (element: T) => Embedded): T {
  const template = document.getElementById(id) as HTMLTemplateElement;
  const element = document.importNode(template.content, true).firstElementChild as T;
  const address = () => embedAddress(describe(element));
  const buttons = [embedButton(address), copyButton(t("embed.copy_link"), address)];
  template.replaceWith(element, h("div", { class: "actions" }, ...buttons));
  return element;
}

function showMaker(): void {
  sample<SeedbookCell>("own-code", ({ code }) => ({ kind: "code", code }));
  sample<SeedbookExperiment>("own-experiment", ({ settings }) => ({
    kind: "experiment",
    settings,
  }));
  const recipe = [h("script", { src: siteUrl("seedbook.js") }), h("seedbook-cell", {}, "1 + 1")]
    .map((element) => element.outerHTML)
    .join("\n");
  const place = document.getElementById("script-recipe");
  place?.append(recipe);
  place?.after(copyButton(t("embed.copy"), () => recipe, { icon: "code" }));
  document.getElementById("embed-maker")?.removeAttribute("hidden");
}

const isLink = (address: string) => new URL(address).hash.includes("=");

export function openEmbedPage(): void {
  // A platform may give a frame its next address, which differs only in the fragment.
  addEventListener("hashchange", ({ newURL }) => isLink(newURL) && location.reload());
  if (!isLink(location.href)) {
    showMaker();
    return;
  }
  const place = document.getElementById("embedded") as HTMLElement;
  document.documentElement.toggleAttribute("data-embedded", true);
  place.append(...linked(place.dataset.lessons?.split(" ") ?? []));
}
