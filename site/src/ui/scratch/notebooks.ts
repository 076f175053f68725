/**
 * The notebook's name, and the ways to the others. Each is a visit of its own to the page, so no
 * variable or file of one is ever seen by another.
 */
import type { Notebook } from "../../storage/notebook/read";
import { type Entry, MAX_NAME_LENGTH, type NotebookList } from "../../storage/notebook-list";
import { FIRST_NOTEBOOK, isNotebookPage, newNotebookPage } from "../../storage/notebook-pages";
import type { Work } from "../../storage/work";
import { h } from "../dom";
import { button } from "../workbook/elements";
import { t } from "./strings";

export function pageInAddress(): string {
  const page = `${FIRST_NOTEBOOK}:${new URLSearchParams(location.search).get("notebook")}`;
  return isNotebookPage(page) ? page : FIRST_NOTEBOOK;
}

function addressOf(page: string): string {
  const [, id] = page.split(":");
  return id ? `${location.pathname}?notebook=${id}` : location.pathname;
}

export class Notebooks {
  readonly deleteButton = button(t("scratch.notebook.delete"), () => this.#delete(), "quiet");
  /** Deleted notebooks, to bring back or to be rid of. */
  readonly deleted = h("ul", { class: "trash-list", "aria-label": t("scratch.notebook.deleted") });
  readonly #links = h("nav", { class: "notebooks", "aria-label": t("scratch.notebooks") });
  readonly #renameButton = button(t("scratch.notebook.rename"), () => this.#editName(), "quiet");
  readonly #newButton = button(
    t("scratch.notebook.new"),
    () => location.assign(addressOf(newNotebookPage())),
    "quiet",
  );
  readonly #siteTitle = document.title.slice(t("scratch.title").length);
  #drawn = "";

  constructor(
    private readonly list: NotebookList,
    private readonly work: Work,
    private readonly heading: HTMLElement,
  ) {
    heading.after(h("div", { class: "actions" }, this.#renameButton, this.#newButton));
    heading.parentElement?.before(this.#links);
    list.follow(work, () => this.name);
    list.onChange(() => this.#draw());
    this.#draw();
  }

  get name(): string {
    return this.#nameOf(this.list.entry(this.work.page));
  }

  /** For downloads, without an extension. */
  get fileName(): string {
    return this.list.entry(this.work.page).name || FIRST_NOTEBOOK;
  }

  get canAdd(): boolean {
    return this.list.isKept;
  }

  get hasName(): boolean {
    const { name } = this.list.entry(this.work.page);
    return name !== "" && !name.startsWith(t("scratch.notebook.untitled"));
  }

  rename(name: string): void {
    void this.list.rename(this.work.page, name);
    this.#draw();
  }

  /** Saves a new notebook, and resolves to its address: to nothing, where it could not be saved. */
  async add(name: string, notebook: Notebook): Promise<string | undefined> {
    const page = this.canAdd ? await this.list.create(name, notebook) : undefined;
    return page && addressOf(page);
  }

  #nameOf({ page, name }: Entry): string {
    if (page === FIRST_NOTEBOOK) return name || t("scratch.title");
    return name || this.list.freeName(t("scratch.notebook.untitled"), page);
  }

  #editName(): void {
    const finish = (isWanted: boolean) => {
      if (this.#renameButton.hidden === false) return;
      this.heading.hidden = this.#renameButton.hidden = false;
      const name = field.value.trim();
      if (isWanted && name && name !== this.name) this.rename(name);
      field.remove();
    };
    const field = h("input", {
      class: "field",
      dir: "auto",
      value: this.name,
      maxlength: MAX_NAME_LENGTH,
      "aria-label": t("scratch.notebook.name"),
      onblur: () => finish(true),
      onkeydown: (event: KeyboardEvent) => {
        if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
        event.preventDefault();
        finish(event.key === "Enter");
        this.#renameButton.focus();
      },
    });
    this.heading.hidden = this.#renameButton.hidden = true;
    this.heading.after(field);
    field.select();
  }

  async #delete(): Promise<void> {
    if (await this.list.delete({ ...this.list.entry(this.work.page), name: this.name }))
      location.assign(addressOf(FIRST_NOTEBOOK));
  }

  #draw(): void {
    const { page } = this.work;
    const { all, deleted, isKept } = this.list;
    const shown = all.some((each) => each.page === page) ? all : [...all, this.list.entry(page)];
    this.#newButton.hidden = !isKept;
    this.deleteButton.hidden = page === FIRST_NOTEBOOK;
    const drawn = JSON.stringify([shown, deleted], ["page", "name"]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.heading.replaceChildren(h("bdi", {}, this.name));
    document.title = this.name + this.#siteTitle;
    this.#links.hidden = shown.length < 2;
    this.#links.replaceChildren(
      ...shown.map((each) =>
        h(
          "a",
          { href: addressOf(each.page), "aria-current": each.page === page && "page" },
          h("bdi", {}, this.#nameOf(each)),
        ),
      ),
    );
    this.deleted.hidden = deleted.length === 0;
    this.deleted.replaceChildren(...deleted.map((each) => this.#deletedItem(each)));
  }

  #deletedItem({ page, name }: Entry): HTMLElement {
    const restore = async () => {
      if (await this.list.restore(page, name)) location.assign(addressOf(page));
    };
    return h(
      "li",
      {},
      h("bdi", { class: "file-name" }, name),
      h("span", { class: "aside" }, t("scratch.notebook.was_deleted")),
      h(
        "span",
        { class: "actions", role: "group", "aria-label": name },
        button(t("scratch.trash.restore"), restore, "quiet"),
        button(t("scratch.notebook.forget"), () => this.list.deleteForGood(page), "quiet"),
      ),
    );
  }
}
