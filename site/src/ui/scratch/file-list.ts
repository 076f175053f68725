/** The list of files: those that the student keeps, and those that code wrote. */
import { DataFiles, FILE_PREFIX } from "../../storage/data-files";
import { isScript, type Member } from "../../storage/project";
import type { Discarded, FileReason, Trash } from "../../storage/trash";
import type { Work } from "../../storage/work";
import { download, h } from "../dom";
import { languageOf } from "../i18n";
import { button, type Messages } from "../workbook/elements";
import { opening } from "../workbook/transfer";
import { PythonFolder } from "./python-folder";
import { t } from "./strings";

type Item = { name: string; size: number; state: "kept" | "unsaved" | "written" };

export class FileList {
  readonly element = h("ul", { class: "file-list", tabindex: -1 });
  readonly data: DataFiles;
  readonly folder: PythonFolder;
  onOpenScript?: (script: Member) => void;
  #drawn = "";

  constructor(
    work: Work,
    private readonly trash: Trash,
    private readonly messages: Messages,
  ) {
    this.data = new DataFiles(work, trash);
    this.folder = new PythonFolder(this.data, {
      onChange: () => this.#draw(),
      keeping: (file, keep) => opening(file, messages, keep),
    });
    work.onChange((keys) => [...keys].some((key) => key.startsWith(FILE_PREFIX)) && this.sync());
    let isDue = false;
    work.onStatus(() => {
      if (!isDue)
        setTimeout(() => {
          isDue = false;
          this.sync();
        });
      isDue = true;
    });
    this.sync();
  }

  /** The student's own choice, so it replaces a file of that name. That can be undone. */
  async add(file: File): Promise<void> {
    // macOS spells accents and dakuten as separate marks, and typed code does not.
    const name = file.name.normalize();
    this.data.checkRoom([{ name, size: file.size }]);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { replaced, saved } = this.data.put({ name, bytes });
    this.sync();
    await saved;
    if (replaced) this.#offerUndo(t("scratch.file.replaced", { name }), replaced);
    else this.messages.show("success", h("p", {}, t("scratch.file.added", { name })));
  }

  /** All or, without room, none. Resolves to a sentence about them. What they replace is kept. */
  async addAll(members: Member[]): Promise<string> {
    this.data.checkRoom(members);
    const files = [];
    for (const { name, read } of members) files.push({ name, bytes: await read() });
    const results = files.map((file) => this.data.put(file));
    this.sync();
    await Promise.all(results.map(({ saved }) => saved));
    const count = results.filter(({ replaced }) => replaced).length;
    const added = t("scratch.files_added", { count: files.length });
    return count ? `${added} ${t("scratch.files_replaced", { count })}` : added;
  }

  restore(file: Discarded<FileReason>): void {
    void opening(file, this.messages, () => {
      // Another tab may have brought it back already.
      if (this.trash.all.some(({ key }) => key === file.key)) this.data.restore(file);
      this.sync();
      this.messages.clear();
      this.element.focus();
    });
  }

  /** Shows `data` as it is now, and gives it to Python. */
  sync(): void {
    const clashes = [...this.data.separateRivals()].map(([name, renamed]) =>
      h("p", {}, t("scratch.file.clash", { name, renamed })),
    );
    if (clashes.length) this.messages.show("warning", ...clashes);
    this.folder.provideChanges();
    this.#draw();
  }

  #offerUndo(message: string, file: Discarded<FileReason>): void {
    const undo = button(t("scratch.undo"), () => this.restore(file));
    this.messages.show("", h("p", {}, message), undo);
  }

  async #read(name: string): Promise<Uint8Array | undefined> {
    const bytes = await this.folder.read(name);
    if (!bytes) this.messages.show("danger", h("p", {}, t("scratch.file.gone", { name })));
    return bytes;
  }

  #draw(): void {
    const items = new Map<string, Item>();
    for (const { name, bytes } of this.data.all) {
      const state = this.data.isSaved(name) ? "kept" : "unsaved";
      items.set(name, { name, size: bytes.length, state });
    }
    for (const [name, size] of this.folder.unkept)
      items.set(name, { name, size, state: "written" });
    const drawn = JSON.stringify([...items.values()]);
    if (drawn !== this.#drawn)
      this.element.replaceChildren(...[...items.values()].map((item) => this.#item(item)));
    this.#drawn = drawn;
  }

  #item({ name, size, state }: Item): HTMLElement {
    const baseName = name.split("/").at(-1) ?? name;
    const save = async () => {
      const bytes = await this.#read(name);
      if (bytes) download(baseName, bytes as BlobPart);
    };
    const keep = () =>
      opening({ name }, this.messages, async () => {
        this.data.checkRoom([{ name, size }]);
        const bytes = await this.#read(name);
        if (bytes) await this.folder.keep({ name, bytes });
        this.element.focus();
        await this.folder.refresh();
      });
    const open = async () => {
      const bytes = await this.#read(name);
      if (bytes) this.onOpenScript?.({ name: baseName, size, read: async () => bytes });
    };
    const remove = () => {
      const removed = this.data.remove(name);
      this.sync();
      this.element.focus();
      if (removed) this.#offerUndo(t("scratch.file.removed", { name }), removed);
    };
    const label = h("bdi", { class: "file-name" }, name);
    const facts = t(`scratch.file.${state}`, { size: sizeText(size) });
    const actions = h(
      "span",
      { class: "actions", role: "group", "aria-label": name },
      isScript(name) && button(t("scratch.file.open"), open, "quiet"),
      button(t("scratch.file.download"), save, "quiet"),
      state === "written"
        ? button(t("scratch.file.keep"), keep, "quiet")
        : button(t("scratch.file.remove"), remove, "quiet"),
    );
    return h("li", {}, label, h("span", { class: "aside" }, facts), actions);
  }
}

export function sizeText(bytes: number): string {
  const [unit, size] =
    bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  const options = { style: "unit", unit, maximumFractionDigits: 1 } as const;
  return size.toLocaleString(languageOf(), options);
}
