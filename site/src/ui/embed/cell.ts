import { learnCourseFiles } from "../../runtime/course-files";
import { SeedbookCell } from "../cell/element";
import { provideFilesFor } from "../workbook/data-files";

/** Cells start in the order asked, even if an earlier one has to wait for its file. */
let turn: Promise<unknown> = Promise.resolve();

/** A cell outside any lesson, whose code can still open the course's data files. */
export class EmbeddedCell extends SeedbookCell {
  override beforeRun = () => {
    const { code } = this;
    turn = turn.then(learnCourseFiles).then(() => provideFilesFor(code));
    return turn;
  };
}
