import type { Work } from "../../storage/work";
import type { SeedbookCell } from "../cell/element";
import { h } from "../dom";
import { all, Messages, revealed } from "./elements";
import { ranAsMeant } from "./needs";
import { saveForm, submitButton } from "./saved-form";
import { t } from "./strings";

/** A guess is never marked. Its explanation appears once the experiment has run. */
export function setUpPrediction(form: HTMLFormElement, cell: SeedbookCell, work: Work): void {
  const key = `revealed:${form.id}`;
  const messages = new Messages();
  const run = submitButton(t("workbook.predict.run"), () => {
    cell.scrollIntoView({ block: "nearest" });
    if (!cell.running) void cell.run();
  });
  form.append(h("div", { class: "actions" }, run), messages.element);

  const reveal = () => {
    const why = all(".why", form).map(revealed);
    if (why.length && work.get(key) && !messages.element.hasChildNodes()) messages.show("", ...why);
  };
  cell.addEventListener("seedbook-end", () => {
    if (!ranAsMeant(cell) || work.get(key)) return;
    void work.set(key, true);
    reveal();
  });
  saveForm(form, work, () => {});
  work.watch(key, reveal);
}
