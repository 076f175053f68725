/** Saves a cell as it is typed, and shows any other version of it that the student should see. */
import { CellCode, editIn } from "../../storage/cell-code";
import type { Version } from "../../storage/versions";
import type { Work } from "../../storage/work";
import { h } from "../dom";
import { languageOf } from "../i18n";
import { button, codeBlock } from "./elements";
import { t } from "./strings";

const MOST_SHOWN_RIVALS = 20;

export type Editor = HTMLElement & {
  code: string;
  readonly original: string;
  beforeReset?: string | null;
};

export function saveCode(editor: Editor, id: string, work: Work): void {
  const { original } = editor;
  const saved = new CellCode(work, id, original);
  const notices = h("div", { class: "versions", "aria-live": "polite" });
  editor.after(notices);

  function load() {
    const { code, beforeReset } = saved;
    if (editor.code !== code) editor.code = code;
    editor.beforeReset = beforeReset;
    showOtherVersions();
  }

  function choice(label: string, choose: () => unknown): HTMLElement {
    return button(label, () => {
      choose();
      load();
      editor.focus();
    });
  }

  function editionNotice(): HTMLElement {
    return versionNotice(
      t("workbook.edition.changed"),
      original,
      choice(t("workbook.edition.use"), () => saved.adopt(original)),
      choice(t("workbook.edition.keep"), () => saved.keepDespiteNewEdition()),
    );
  }

  function rivalNotice(code: string, rivals: Version[]): HTMLElement {
    const when = new Date(rivals[0]?.time ?? 0).toLocaleString(languageOf(), {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const drop = () => saved.discard(rivals);
    return versionNotice(
      t("workbook.rival.found", { when }),
      code,
      choice(t("workbook.rival.use"), () => [saved.adopt(code), drop()]),
      choice(t("workbook.rival.discard"), drop),
    );
  }

  function showOtherVersions() {
    // The next ones appear as these are discarded.
    const rivals = [...saved.rivals()].slice(0, MOST_SHOWN_RIVALS);
    notices.replaceChildren(
      ...(saved.hasNewEdition ? [editionNotice()] : []),
      ...rivals.map(([other, versions]) => rivalNotice(other, versions)),
    );
  }

  editor.addEventListener("seedbook-edit", () => {
    const { hasNewEdition } = saved;
    if (typeof editor.beforeReset === "string") saved.reset();
    else saved.type(editor.code);
    if (saved.hasNewEdition !== hasNewEdition) showOtherVersions();
  });
  // What was typed while storage was still opening goes beside the saved code, not over it.
  if (editor.code !== original) saved.adopt(editor.code);
  saved.watch(load);
}

function versionNotice(text: string, code: string, ...buttons: HTMLElement[]): HTMLElement {
  const actions = h("div", { class: "actions" }, ...buttons);
  return h("div", { class: "note warning" }, h("p", {}, text), codeBlock(code), actions);
}

/** The student's code for cells that this edition of the lesson no longer has. */
export function leftovers(work: Work, ids: Set<string>): HTMLElement {
  const section = h("section", { class: "leftovers" });
  const show = () => {
    const listings = work
      .keys("code:")
      .filter((key) => !ids.has(key.slice("code:".length)))
      .flatMap((key) => work.versions(key))
      .flatMap(({ value }) => editIn(value)?.code ?? [])
      .map(codeBlock);
    section.hidden = listings.length === 0;
    section.replaceChildren(
      h("h2", {}, t("workbook.leftovers.title")),
      h("p", {}, t("workbook.leftovers.text")),
      ...listings,
    );
  };
  work.onChange(show);
  show();
  return section;
}
