/** The workbook's named notebooks. A deleted one keeps its page until it is deleted for good. */
import { DataFiles } from "./data-files";
import { database } from "./database";
import type { Notebook } from "./notebook/read";
import {
  DELETED,
  FIRST_NOTEBOOK,
  isNotebookPage,
  LIST_PAGE,
  LISTED,
  newNotebookPage,
} from "./notebook-pages";
import { Sheet } from "./sheet";
import { Trash } from "./trash";
import { Work } from "./work";

export const MAX_NAME_LENGTH = 100;

/** `name` is empty for a first notebook that has not been renamed. */
export type Entry = { page: string; name: string; order: number };

export class NotebookList {
  private constructor(
    private readonly list: Work,
    private readonly disk: typeof database,
  ) {}

  static async open(course: string, disk = database): Promise<NotebookList> {
    return new NotebookList(await Work.open(course, LIST_PAGE, disk), disk);
  }

  /** The oldest first. */
  get all(): Entry[] {
    const others = this.#pages(LISTED).filter((page) => page !== FIRST_NOTEBOOK);
    const entries = others.map((page) => this.entry(page));
    entries.sort((a, b) => a.order - b.order || (a.page < b.page ? -1 : 1));
    return [this.entry(FIRST_NOTEBOOK), ...entries];
  }

  get deleted(): Entry[] {
    return this.#pages(DELETED)
      .filter((page) => !this.#has(page))
      .map((page) => this.entry(page));
  }

  /** False where storage is blocked or full: a notebook that is left would then be lost. */
  get isKept(): boolean {
    return !this.list.problem;
  }

  entry(page: string): Entry {
    const { name, order } = this.list.fields(
      (this.list.get(LISTED + page) ? LISTED : DELETED) + page,
    );
    return {
      page,
      name: typeof name === "string" ? name.slice(0, MAX_NAME_LENGTH) : "",
      order: typeof order === "number" ? order : Date.now(),
    };
  }

  onChange(listener: () => void): void {
    this.list.onChange(listener);
    this.list.onStatus(listener);
  }

  /** Work in a notebook lists it: a new one, or one that another tab has deleted meanwhile. */
  follow(work: Work, untitled: () => string): void {
    work.onSet(() => this.#has(work.page) || this.restore(work.page, untitled()));
  }

  /** `name`, or that with a number where another notebook has it. */
  freeName(name: string, page?: string): string {
    const taken = new Set(this.all.flatMap((each) => (each.page === page ? [] : each.name)));
    const stem = name
      .trim()
      .slice(0, MAX_NAME_LENGTH - 5)
      .toWellFormed();
    let free = stem;
    for (let number = 2; taken.has(free); number++) free = `${stem} ${number}`;
    return free;
  }

  rename(page: string, name: string): Promise<boolean> {
    const { order } = this.entry(page);
    void this.list.remove(DELETED + page);
    return this.list.set(LISTED + page, { name: this.freeName(name, page), order });
  }

  restore(page: string, untitled: string): Promise<boolean> {
    return this.rename(page, this.entry(page).name || untitled);
  }

  delete({ page, name, order }: Entry): Promise<boolean> {
    void this.list.remove(LISTED + page);
    return this.list.set(DELETED + page, { name, order });
  }

  async deleteForGood(page: string): Promise<void> {
    const work = await Work.open(this.list.course, page, this.disk);
    if (this.#has(page) || work.problem) return;
    if (await removeAll(work)) await this.list.remove(DELETED + page);
  }

  /** Resolves to the new notebook's page, or to nothing if storage did not take all of it. */
  async create(name: string, { cells, files }: Notebook): Promise<string | undefined> {
    const work = await Work.open(this.list.course, newNotebookPage(), this.disk);
    const trash = new Trash(work);
    const sheet = new Sheet(work, trash);
    sheet.checkRoom(cells.length);
    new DataFiles(work, trash).addBeside(files);
    sheet.append(cells);
    if ((await work.settled()) && (await this.rename(work.page, name))) return work.page;
    void this.list.remove(LISTED + work.page);
    await removeAll(work);
    return undefined;
  }

  #has(page: string): boolean {
    return page === FIRST_NOTEBOOK || this.list.get(LISTED + page) !== undefined;
  }

  #pages(prefix: string): string[] {
    return this.list
      .keys(prefix)
      .map((key) => key.slice(prefix.length))
      .filter(isNotebookPage);
  }
}

async function removeAll(work: Work): Promise<boolean> {
  return !(await Promise.all(work.keys().map((key) => work.remove(key)))).includes(false);
}
