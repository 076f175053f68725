/** Brings a built lesson page to life. docs/teachers.md describes what the page can hold. */
import type { OutgoingCell } from "../../storage/notebook/write";
import { Work } from "../../storage/work";
import type { SeedbookCell } from "../cell/element";
import { h } from "../dom";
import { setUpControls } from "./controls";
import { all, button, Messages } from "./elements";
import { setUpExercise } from "./exercise";
import { keepWorkAcrossLanguages, takeCarriedWork } from "./language-switch";
import { Marks } from "./marks";
import { idOf, Needs } from "./needs";
import { downloadNotebook } from "./notebook-download";
import { setUpPrediction } from "./prediction";
import { fillLessonList, lessonProgress, type Progress } from "./progress";
import { setUpQuiz } from "./quiz";
import { reportButton } from "./report/dialog";
import { lessonReport } from "./report/lesson";
import { saveStatus } from "./save-status";
import { leftovers, saveCode } from "./saved-code";
import { t } from "./strings";
import { transferButtons } from "./transfer";

export async function setUpLesson(main: HTMLElement): Promise<void> {
  const { course = "", lesson = "" } = main.dataset;
  const carried = takeCarriedWork();
  const cells = all<SeedbookCell>("seedbook-cell[data-id]", main);
  const needs = new Needs(cells);
  const marks = new Marks((cell) => ({
    before: needs.of(cell),
    after: cells.filter((other) => needs.of(other).includes(cell)),
  }));
  void fillLessonList(course);

  const work = await Work.open(course, lesson);
  const progress = lessonProgress(all(".exercise, .quiz", main), work);
  for (const cell of cells) {
    const serving = `[data-cell="${idOf(cell)}"]`;
    saveCode(cell, idOf(cell), work);
    marks.add(cell);
    setUpControls(all(`.control${serving}`, main), cell);
    for (const form of all<HTMLFormElement>(`.predict${serving}`, main))
      setUpPrediction(form, cell, work);
  }
  for (const exercise of all(".exercise", main)) setUpExercise(exercise, { work, progress, needs });
  for (const form of all<HTMLFormElement>(".quiz", main)) setUpQuiz(form, work, progress);
  keepWorkAcrossLanguages(work, carried);

  const status = saveStatus(work);
  const tools = main.querySelector(".lesson-tools");
  main.querySelector(".lesson-status")?.append(progress.element);
  main.querySelector("article")?.insertBefore(leftovers(work, new Set(cells.map(idOf))), tools);
  tools?.classList.add("work-tools");
  tools?.append(...lessonTools(main, cells, work, progress), status);
  main.toggleAttribute("data-ready", true);
}

function lessonTools(main: HTMLElement, cells: SeedbookCell[], work: Work, progress: Progress) {
  const messages = new Messages();
  const isAttempted = (cell: SeedbookCell) => !isExercise(cell) || cell.code !== cell.original;
  const report = {
    cells: () => cells.filter(isAttempted),
    runsByDefault: true,
    summary: () => progress.summary,
    body: () => lessonReport(main, work, progress),
  };
  const saveNotebook = () => downloadNotebook(work.page, notebookCells(cells), [], messages);
  const actions = h(
    "div",
    { class: "actions" },
    reportButton(work, report, "primary"),
    button(t("workbook.notebook"), saveNotebook),
    ...transferButtons(work, messages),
  );
  return [h("h2", {}, t("workbook.tools")), actions, messages.element];
}

function isExercise(cell: SeedbookCell): boolean {
  return cell.closest(".exercise") !== null;
}

function notebookCells(cells: SeedbookCell[]): OutgoingCell[] {
  const parts: { markdown?: string; cell?: string }[] = JSON.parse(
    document.getElementById("lesson-markdown")?.textContent ?? "[]",
  );
  return parts.map((part) => {
    const cell = cells.find((each) => idOf(each) === part.cell);
    if (!cell) return { kind: "text", source: part.markdown ?? "" };
    const mayRaise = isExercise(cell) || "raises" in cell.dataset;
    return { kind: "code", source: cell.code, mayRaise };
  });
}
