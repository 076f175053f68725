/** Python's working folder: the data files that the student added, and those that code wrote. */
import type { FolderEntry } from "../../protocol/workbook";
import { python } from "../../runtime/python";
import { DataFiles, FILE_PREFIX } from "../../storage/data-files";
import type { NamedFile } from "../../storage/notebook/write";
import type { Work } from "../../storage/work";
import { download, h } from "../dom";
import { languageOf } from "../i18n";
import { button, type Messages } from "../workbook/elements";
import { opening } from "../workbook/transfer";
import { t } from "./strings";

export class FileList {
  readonly element = h("ul", { class: "file-list", tabindex: -1 });
  readonly data: DataFiles;
  readonly #provided = new Map<string, Uint8Array>();
  #inPython: FolderEntry[] = [];
  #listedIn = python.generation;

  constructor(
    work: Work,
    private readonly messages: Messages,
  ) {
    this.data = new DataFiles(work);
    work.onChange((key) => key.startsWith(FILE_PREFIX) && this.#sync());
    this.#sync();
  }

  /** The student's own choice, so it replaces a file of that name. That can be undone. */
  async add(file: File): Promise<void> {
    // macOS spells accents and dakuten as separate marks, and typed code does not.
    const name = file.name.normalize();
    this.data.checkRoom(name, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const replaced = this.data.get(name);
    this.#put({ name, bytes });
    if (replaced) this.#offerUndo(t("scratch.file.replaced", { name }), replaced);
    else this.messages.show("success", h("p", {}, t("scratch.file.added", { name })));
  }

  /** Adds a file without replacing another, and returns the name that it got. */
  addBeside(file: NamedFile): string {
    const name = this.data.freeName(file);
    this.data.checkRoom(name, file.bytes.length);
    this.#put({ name, bytes: file.bytes });
    return name;
  }

  /** Looks for files that code has written. */
  async refresh(): Promise<void> {
    if (this.#listedIn !== python.generation) {
      this.#inPython = [];
      this.#draw();
    }
    if (python.status.state !== "ready") return;
    const outcome = await python.call<FolderEntry[]>("workbook.list_files").outcome;
    if (outcome.status !== "done") return;
    this.#listedIn = python.generation;
    if (JSON.stringify(outcome.value) === JSON.stringify(this.#inPython)) return;
    this.#inPython = outcome.value;
    this.#draw();
  }

  #put(file: NamedFile): void {
    this.data.put(file);
    this.#sync();
  }

  #offerUndo(message: string, file: NamedFile): void {
    const undo = button(t("scratch.undo"), () => {
      this.#put(file);
      this.messages.clear();
      this.element.focus();
    });
    this.messages.show("", h("p", {}, message), undo);
  }

  #sync(): void {
    this.data.separateRivals();
    for (const name of new Set([...this.#provided.keys(), ...this.data.all.map((f) => f.name)])) {
      const bytes = this.data.get(name)?.bytes;
      if (bytes === this.#provided.get(name)) continue;
      python.provideFile(name, bytes ?? null);
      if (bytes) this.#provided.set(name, bytes);
      else this.#provided.delete(name);
      this.#inPython = this.#inPython.filter((entry) => entry.name !== name);
    }
    this.#draw();
  }

  /** Python's copy where it has one: code may have changed the file. */
  async #read(name: string): Promise<Uint8Array | undefined> {
    if (this.#inPython.some((entry) => entry.name === name)) {
      const outcome = await python.call<Uint8Array>("workbook.read_file", { name }).outcome;
      if (outcome.status === "done") return outcome.value;
    }
    const bytes = this.data.get(name)?.bytes;
    if (!bytes) this.messages.show("danger", h("p", {}, t("scratch.file.gone", { name })));
    return bytes;
  }

  #draw(): void {
    const sizes = new Map(this.data.all.map(({ name, bytes }) => [name, bytes.length]));
    for (const { name, size } of this.#inPython) sizes.set(name, size);
    this.element.replaceChildren(...[...sizes].map(([name, size]) => this.#item(name, size)));
  }

  #item(name: string, size: number): HTMLElement {
    const stored = this.data.get(name);
    // If code has changed the file, what is kept is no longer what Python has.
    const kept = stored?.bytes.length === size ? stored : undefined;
    const baseName = name.split("/").at(-1) ?? name;
    const save = async () => {
      const bytes = await this.#read(name);
      if (bytes) download(baseName, bytes as BlobPart);
    };
    const keep = () =>
      opening({ name }, this.messages, async () => {
        this.data.checkRoom(name, size);
        const bytes = await this.#read(name);
        if (bytes) this.#put({ name, bytes });
        this.element.focus();
      });
    const remove = (file: NamedFile) => {
      this.data.remove(name);
      this.#sync();
      this.element.focus();
      this.#offerUndo(t("scratch.file.removed", { name }), file);
    };
    const label = h("bdi", { class: "file-name" }, name);
    const facts = t(kept ? "scratch.file.kept" : "scratch.file.written", { size: sizeText(size) });
    const actions = h(
      "span",
      { class: "actions", role: "group", "aria-label": name },
      button(t("scratch.file.download"), save, "quiet"),
      kept
        ? button(t("scratch.file.remove"), () => remove(kept), "quiet")
        : name === baseName && button(t("scratch.file.keep"), keep, "quiet"),
    );
    return h("li", {}, label, h("span", { class: "aside" }, facts), actions);
  }
}

function sizeText(bytes: number): string {
  const [unit, size] =
    bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  const options = { style: "unit", unit, maximumFractionDigits: 1 } as const;
  return size.toLocaleString(languageOf(), options);
}
