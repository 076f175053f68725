/** Saves a cell as it is typed, and shows any other version of it that the student should see. */
import { isRecord, type Version } from "../../storage/versions";
import type { Work } from "../../storage/work";
import { h } from "../dom";
import { languageOf } from "../i18n";
import { button, codeBlock } from "./elements";
import { t } from "./strings";

export type Editor = HTMLElement & { code: string; readonly original: string };

/** `base` is the lesson's own code at the time, which is how a new edition is noticed. */
type SavedCode = { code: string; base: string };

/** Null for anything but a student's own change. */
export function editIn(value: unknown): SavedCode | null {
  const { code, base } = isRecord(value) ? value : ({} as SavedCode);
  return typeof code === "string" && typeof base === "string" && code !== base
    ? { code, base }
    : null;
}

export function saveCode(editor: Editor, id: string, work: Work): void {
  const key = `code:${id}`;
  const { original } = editor;
  const saved = () => editIn(work.get(key)) ?? { code: original, base: original };
  const notices = h("div", { class: "versions", "aria-live": "polite" });
  editor.after(notices);

  function load() {
    if (editor.code !== saved().code) editor.code = saved().code;
    showOtherVersions();
  }

  function choice(label: string, choose: () => unknown): HTMLElement {
    return button(label, () => {
      choose();
      load();
      editor.focus();
    });
  }

  /** The code that it replaces stays on show until the student discards it. */
  function adopt(code: string) {
    void work.set(key, { code, base: original }, { keepCurrent: true });
  }

  function editionNotice(): HTMLElement {
    return versionNotice(
      t("workbook.edition.changed"),
      original,
      choice(t("workbook.edition.use"), () => adopt(original)),
      choice(t("workbook.edition.keep"), () =>
        work.set(key, { code: editor.code, base: original }),
      ),
    );
  }

  function rivalNotice(code: string, rivals: Version[]): HTMLElement {
    const when = new Date(rivals[0]?.time ?? 0).toLocaleString(languageOf(), {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const drop = () => rivals.map((rival) => work.dropRival(rival));
    return versionNotice(
      t("workbook.rival.found", { when }),
      code,
      choice(t("workbook.rival.use"), () => [adopt(code), drop()]),
      choice(t("workbook.rival.discard"), drop),
    );
  }

  function showOtherVersions() {
    const { code, base } = saved();
    const rivals = new Map<string, Version[]>();
    for (const rival of work.rivals(key)) {
      const other = editIn(rival.value)?.code;
      if (other === code || other === undefined) void work.dropRival(rival);
      else rivals.set(other, [...(rivals.get(other) ?? []), rival]);
    }
    notices.replaceChildren(
      ...(base === original ? [] : [editionNotice()]),
      ...[...rivals].map(([other, versions]) => rivalNotice(other, versions)),
    );
  }

  editor.addEventListener("seedbook-edit", () => {
    const { code } = editor;
    const before = saved();
    if (code === before.code) return;
    void work.set(key, { code, base: code === original ? original : before.base });
    if (saved().base !== before.base) showOtherVersions();
  });
  // What was typed while storage was still opening goes beside the saved code, not over it.
  if (editor.code !== original) adopt(editor.code);
  work.watch(key, load);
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
      .flatMap((key) => [work.get(key), ...work.rivals(key).map(({ value }) => value)])
      .flatMap((value) => editIn(value)?.code ?? [])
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
