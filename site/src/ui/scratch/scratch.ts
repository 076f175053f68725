/** The scratch workbook: the student's own cells and data files. */
import { python } from "../../runtime/python";
import { MAX_FILE_MEGABYTES, MAX_TOTAL_MEGABYTES } from "../../storage/data-files";
import { checkSize } from "../../storage/file-error";
import { withNewNames } from "../../storage/file-names";
import { MAX_NOTEBOOK_MEGABYTES, type Notebook, readNotebook } from "../../storage/notebook/read";
import { NotebookList } from "../../storage/notebook-list";
import { isScript, memberOf } from "../../storage/project";
import { MAX_CELLS } from "../../storage/sheet";
import { Trash } from "../../storage/trash";
import { Work } from "../../storage/work";
import { isWorkFile } from "../../storage/work-file";
import { SeedbookCell } from "../cell/element";
import { h } from "../dom";
import { luckyButton } from "../lucky/workbook";
import { provideFilesFor } from "../workbook/data-files";
import { button, fileButton } from "../workbook/elements";
import { keepWorkAcrossLanguages, takeCarriedWork } from "../workbook/language-switch";
import { Marks } from "../workbook/marks";
import { downloadNotebook } from "../workbook/notebook-download";
import { reportButton } from "../workbook/report/dialog";
import { cellReport } from "../workbook/report/outputs";
import { saveStatus } from "../workbook/save-status";
import { Sources } from "../workbook/sources";
import { t as workbookText } from "../workbook/strings";
import { importWorkFile, opening, renamedNotes, transferButtons } from "../workbook/transfer";
import { CellList } from "./cell-list";
import { onDroppedFiles } from "./dropped";
import { FileList } from "./file-list";
import { type Handover, receiveHandover } from "./handover";
import { NearbyMessages } from "./nearby-messages";
import { Notebooks, pageInAddress } from "./notebooks";
import { Offers } from "./offers";
import { Projects } from "./projects";
import { RunAll } from "./run-all";
import { t } from "./strings";
import { trashList } from "./trash-list";
import { Variables } from "./variables";

/** How far the editor's marks look for a seed, so that they stay quick in a long workbook. */
const NEIGHBOURS = 25;

/** The sentences of a message. */
type News = (string | false)[];

export async function setUpScratch(main: HTMLElement): Promise<void> {
  const carried = takeCarriedWork();
  const { course = "" } = main.dataset;
  const [work, list] = await Promise.all([
    Work.open(course, pageInAddress()),
    NotebookList.open(course),
  ]);
  new Scratch(main, work, list);
  keepWorkAcrossLanguages(work, carried);
  main.toggleAttribute("data-ready", true);
}

class Scratch {
  readonly #messages = new NearbyMessages({ closeLabel: t("scratch.dismiss") });
  readonly #cells: CellList;
  readonly #files: FileList;
  readonly #notebooks: Notebooks;
  readonly #offers: Offers;
  readonly #projects: Projects;
  readonly #marks = new Marks((cell) => {
    const cells = this.#cells.codeCells;
    const index = cells.indexOf(cell);
    return {
      before: cells.slice(0, index).slice(-NEIGHBOURS),
      after: cells.slice(index + 1).slice(0, NEIGHBOURS),
    };
  });
  readonly #sources = new Sources();
  readonly #run = new RunAll(() => this.#cells.codeCells);
  readonly #variables = new Variables();

  constructor(
    main: HTMLElement,
    private readonly work: Work,
    list: NotebookList,
  ) {
    this.#notebooks = new Notebooks(list, work, main.querySelector("h1") as HTMLElement);
    const trash = new Trash(work);
    this.#files = new FileList(work, trash, this.#messages);
    this.#offers = new Offers(this.#files, this.#messages, () => this.#cells.codeCells);
    this.#projects = new Projects({
      files: this.#files,
      messages: this.#messages,
      hasCode: () => this.#cells.codeCells.some(({ code }) => code.trim()),
      open: (name, notebook, asOwn) => this.#show(name, notebook, asOwn),
    });
    this.#files.onOpenScript = (script) => this.#projects.openScript(script);
    this.#cells = new CellList(work, trash, this.#messages, (cell) => this.#connect(cell));
    const open = (files: File[]) => this.#open(files);
    const actions = (...buttons: HTMLElement[]) => h("div", { class: "actions" }, ...buttons);
    const limits = { cells: MAX_CELLS, file: MAX_FILE_MEGABYTES, total: MAX_TOTAL_MEGABYTES };

    main.querySelector(".scratch-top")?.append(
      button(t("scratch.run_all"), () => this.#runAll()),
      fileButton(t("scratch.open"), { accept: ".ipynb,.py,.zip" }, ([file]) =>
        file && isScript(file.name)
          ? this.#projects.openScript(memberOf(file))
          : open([file as File]),
      ),
      fileButton(t("scratch.add_files"), { multiple: true }, open),
      luckyButton(main, work, {
        name: () => this.#notebooks.fileName,
        cells: () => this.#cells.codeCells,
        files: this.#files,
      }),
    );
    main.querySelector(".scratch-cells")?.append(
      this.#cells.element,
      h(
        "div",
        { class: "scratch-foot" },
        actions(
          button(t("scratch.add_code"), () => this.#cells.add("code")),
          button(t("scratch.add_text"), () => this.#cells.add("text")),
          this.#cells.undoButton,
        ),
        this.#messages.element,
      ),
      this.#variables.element,
    );
    main.querySelector(".scratch")?.append(this.#run.bar);
    main
      .querySelector(".scratch-files")
      ?.append(
        this.#files.element,
        actions(fileButton(t("scratch.add_folder"), { webkitdirectory: true }, open)),
        h("p", { class: "aside" }, t("scratch.limits", limits)),
      );
    main.querySelector(".scratch-work")?.append(
      actions(...this.#tools(work)),
      saveStatus(work),
      trashList(work, trash, {
        restore: (entry) =>
          entry.reason === "cells" ? this.#cells.restore(entry) : this.#files.restore(entry),
        onEmptied: () => {
          this.#cells.sheet.forgetLostOutputs();
          this.#cells.draw();
          this.#messages.clear();
          this.#files.element.focus();
        },
      }),
      this.#notebooks.deleted,
    );
    this.#cells.draw();

    onDroppedFiles(this.#messages, (files) => this.#open(files, { asOwn: true }));
    main.addEventListener("seedbook-end", () => {
      void this.#variables.refresh();
      if (!this.#run.isRunning) void this.#files.folder.refresh();
    });
    receiveHandover((handover) => this.#receive(handover));
  }

  #tools(work: Work): HTMLElement[] {
    const filled = () => this.#cells.editors.filter(({ code }) => code.trim());
    const report = {
      cells: () => filled().filter((editor) => editor instanceof SeedbookCell),
      runsByDefault: false,
      fileName: () => this.#notebooks.fileName,
      summary: () => "",
      body: () =>
        Promise.all(
          filled().map((editor) =>
            editor instanceof SeedbookCell ? cellReport(editor) : editor.copy(),
          ),
        ),
    };
    const saveNotebook = () =>
      downloadNotebook(
        this.#notebooks.fileName,
        this.#cells.contents(),
        this.#files.data.all,
        this.#messages,
      );
    return [
      reportButton(work, report),
      button(workbookText("workbook.notebook"), saveNotebook),
      ...transferButtons(work, this.#messages, (names) => this.#files.folder.findUnkept(names)),
      button(t("scratch.clear"), () => this.#cells.clear(), "quiet"),
      this.#notebooks.deleteButton,
    ];
  }

  #connect(cell: SeedbookCell): void {
    this.#offers.add(cell);
    this.#marks.add(cell);
    this.#sources.add(cell);
    cell.addEventListener("seedbook-edit", () => python.expect(cell.code));
    cell.beforeRun = () => provideFilesFor(cell.code, this.#files.data.all);
    const { runner } = cell;
    cell.runner = (code, options) => this.#files.folder.keepingChanges(runner(code, options));
  }

  async #runAll(): Promise<void> {
    await this.#run.run();
    await this.#files.folder.refresh();
  }

  /** Stops at the first file that is refused, so that its message stays on screen. */
  async #open(files: File[], { asOwn = false } = {}): Promise<void> {
    if (await this.#projects.take(files, { dropped: asOwn })) return;
    const notebooks = files.filter(({ name }) => /\.ipynb$/i.test(name));
    const [only] = asOwn && notebooks.length === 1 ? notebooks : [];
    for (const file of only ? [only] : files) {
      const open = async () => {
        if (await isWorkFile(file)) await this.#importWork(file);
        else if (notebooks.includes(file)) await this.#openNotebook(file, only && files);
        else await this.#files.add(file);
      };
      if (!(await opening(file, this.#messages, open))) return;
    }
  }

  /** With `dropped`, the files that it came among, it is a notebook of its own that holds them. */
  async #openNotebook(file: File, dropped?: File[]): Promise<void> {
    checkSize(file.size, MAX_NOTEBOOK_MEGABYTES);
    const notebook = readNotebook(await file.text());
    const { files } = notebook;
    for (const other of dropped?.filter((each) => each !== file) ?? []) {
      checkSize(other.size, MAX_FILE_MEGABYTES);
      files.push({
        name: other.name.normalize(),
        bytes: new Uint8Array(await other.arrayBuffer()),
      });
    }
    await this.#show(file.name, notebook, Boolean(dropped));
  }

  async #show(fileName: string, notebook: Notebook, asOwn: boolean): Promise<void> {
    const { cells, files } = notebook;
    const name = fileName.replace(/\.\w+$/, "");
    const news = [
      cells.length > 0 && t("scratch.opened", { name: fileName, count: cells.length }),
      files.length > 0 && t("scratch.opened_files", { count: files.length }),
    ];
    await (asOwn ? this.#openAsNew(name, notebook, news) : this.#bringIn(notebook, news, name));
  }

  #receive({ code, files }: Handover): void {
    void opening(files[0] ?? { name: "" }, this.#messages, () =>
      this.#bringIn({ cells: [{ kind: "code", source: code }], files }, [t("scratch.handed_over")]),
    );
  }

  /**
   * Opens cells and files as a notebook of their own, and goes there. They come into this one, with
   * `news`, if it is empty or storage cannot hold another.
   */
  async #openAsNew(name: string, notebook: Notebook, news: News): Promise<void> {
    const address = !this.#cells.sheet.isEmpty && (await this.#notebooks.add(name, notebook));
    if (address) location.assign(address);
    else await this.#bringIn(notebook, news, name);
  }

  /** Adds all of it to this notebook or, where there is no room, none. */
  async #bringIn(notebook: Notebook, news: News, name?: string): Promise<void> {
    const { cells, files } = notebook;
    const { data, folder } = this.#files;
    const unkept = await folder.findUnkept(files.map(({ name }) => name));
    const wasEmpty = this.#cells.sheet.isEmpty;
    this.#cells.sheet.checkRoom(cells.length);
    const { added, renamed, saved } = data.addBeside(files, unkept);
    this.#files.sync();
    const takeOutCells = this.#cells.append(
      cells.map((cell) => ({ ...cell, source: withNewNames(cell.source, renamed) })),
    );
    if (name && wasEmpty && !this.#notebooks.hasName) this.#notebooks.rename(name);
    await saved;
    const undo = () => {
      for (const name of added) data.remove(name);
      this.#files.sync();
      takeOutCells();
    };
    const moveOut = async () => {
      const address = await this.#notebooks.add(name ?? "", notebook);
      if (!address) return this.#messages.show("danger", h("p", {}, t("scratch.notebook.no_room")));
      undo();
      await this.work.settled();
      location.assign(address);
    };
    const canMoveOut = name && !wasEmpty && this.#notebooks.canAdd;
    this.#messages.show(
      "success",
      h("p", {}, news.filter(Boolean).join(" ")),
      ...renamedNotes(renamed),
      ...(canMoveOut ? [button(t("scratch.notebook.instead"), once(moveOut))] : []),
      button(t("scratch.undo"), undo),
    );
  }

  #importWork(file: File): Promise<void> {
    const findUnkept = (names: string[]) => this.#files.folder.findUnkept(names);
    return importWorkFile(file, this.work, this.#messages, findUnkept);
  }
}

/** A second click must not make a second notebook. */
function once(act: () => Promise<void>): () => Promise<void> {
  let acting: Promise<void> | undefined;
  return () => {
    acting ??= act();
    return acting;
  };
}
