import { CellCode, editIn } from "../../../site/src/storage/cell-code";
import { DataFiles } from "../../../site/src/storage/data-files";
import { cellsIn, Sheet } from "../../../site/src/storage/sheet";
import { Trash } from "../../../site/src/storage/trash";
import { Work } from "../../../site/src/storage/work";
import type { SharedDisk } from "./disk";

export const COURSE = "course";
export const ORIGINAL = "the lesson's code";
export const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

/** The storage layer as a page puts it together. Every cell can be reset, as in a lesson. */
export class Tab {
  readonly trash: Trash;
  readonly sheet: Sheet;
  readonly files: DataFiles;

  private constructor(
    readonly work: Work,
    readonly connection: ReturnType<SharedDisk["connect"]>,
  ) {
    this.trash = new Trash(work);
    this.sheet = new Sheet(work, this.trash);
    this.files = new DataFiles(work, this.trash);
    work.onChange(() => this.view());
    work.onStatus(() => this.files.separateRivals());
    this.view();
  }

  static async open(shared: SharedDisk): Promise<Tab> {
    const connection = shared.connect();
    const opening = Work.open(COURSE, "scratch", connection.disk);
    await connection.answer();
    return new Tab(await opening, connection);
  }

  cell(id: string): CellCode {
    return new CellCode(this.work, id, ORIGINAL);
  }

  /** All that the student can see or bring back. Like drawing the page, it tidies rivals away. */
  view() {
    this.files.separateRivals();
    const isSaved = ({ id }: { id: string }) =>
      this.work.get(`cell:${id}`) || this.work.get(`code:${id}`);
    return {
      cells: this.sheet.places.filter(isSaved).map(({ id, kind }) => {
        const cell = this.cell(id);
        return {
          id,
          kind,
          code: cell.code,
          beforeReset: cell.beforeReset,
          rivals: [...cell.rivals().keys()],
        };
      }),
      files: Object.fromEntries(this.files.all.map(({ name, bytes }) => [name, text(bytes)])),
      deletedCode: this.sheet.deletions
        .flatMap((deletion) => [
          ...deletion.versions,
          ...cellsIn(deletion).flatMap((id) => this.work.versions(`undo:reset:${id}`)),
        ])
        .flatMap(({ value }) => editIn(value)?.code ?? []),
      earlierFiles: this.trash.all.flatMap((entry) => ("bytes" in entry ? text(entry.bytes) : [])),
    };
  }
}
