import { Work } from "../../storage/work";
import { h } from "../dom";
import { all } from "./elements";
import { t } from "./strings";

/** Which of a lesson's exercises and quizzes are done. Once done, one stays done. */
export class Progress {
  readonly element = h("span", { class: "tally" });

  constructor(
    private readonly work: Work,
    private readonly tasks: string[],
    private readonly onUpdate: (progress: Progress) => void = () => {},
  ) {
    work.onChange(() => this.#update());
    this.#update();
  }

  get count(): number {
    return this.tasks.filter((id) => this.isDone(id)).length;
  }

  get summary(): string {
    return t("workbook.progress", { count: this.count, total: this.tasks.length });
  }

  isDone(id: string): boolean {
    return this.work.get(`done:${id}`) === true;
  }

  complete(id: string): void {
    if (!this.isDone(id)) void this.work.set(`done:${id}`, true);
    this.#update();
  }

  #update(): void {
    const seeds = this.tasks.map((id) => h("i", { class: this.isDone(id) && "done" }));
    this.element.hidden = this.tasks.length === 0;
    this.element.classList.toggle("complete", this.count === this.tasks.length);
    this.element.replaceChildren(h("span", { "aria-hidden": "true" }, ...seeds), this.summary);
    this.onUpdate(this);
  }
}

/** Shows in each exercise's and quiz's heading whether it is done. */
export function lessonProgress(tasks: HTMLElement[], work: Work): Progress {
  const badges = tasks.map((task) => {
    const badge = h("span", { class: "done-badge" }, t("workbook.done"));
    task.querySelector(".kicker")?.append(" ", badge);
    return { id: task.id, badge };
  });
  const ids = tasks.map(({ id }) => id);
  return new Progress(work, ids, (progress) => {
    for (const { id, badge } of badges) badge.hidden = !progress.isDone(id);
  });
}

export async function fillLessonList(course: string): Promise<void> {
  const filling = all(".lesson-progress", document).map(async (place) => {
    const { lesson = "", tasks = "" } = place.dataset;
    const work = await Work.open(course, lesson);
    place.append(new Progress(work, tasks.split(" ").filter(Boolean)).element);
  });
  await Promise.all(filling);
}
