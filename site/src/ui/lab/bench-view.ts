/** The page once a table is chosen: the table, the set-up beside it, and the results. */
import type { StatusLine } from "../cell/status";
import { copyButton } from "../clipboard";
import { h } from "../dom";
import { embedButton } from "../embed/button";
import { button } from "../workbook/elements";
import type { Bench } from "./bench";
import { whenChanged } from "./fields";
import { writeFragment } from "./link";
import { resultsPanel } from "./results";
import { setupForm } from "./setup-form";
import { grouped, t, titleOf } from "./strings";
import { tableCard } from "./table-card";

const EMBED_HEIGHT = 800;

function sharing(bench: Bench): HTMLElement[] {
  // With the proposals filled in, so that it still means the same when they change.
  const address = (search: string) =>
    Object.assign(new URL(location.href), { search, hash: writeFragment(bench.shown) }).href;
  const buttons = [
    copyButton(t("lab.link.copy"), () => address(""), { title: t("lab.link.about") }),
    embedButton(() => address("embed"), { height: EMBED_HEIGHT }),
  ];
  bench.onChange(() => {
    for (const each of buttons) each.hidden = !bench.table;
  });
  return buttons;
}

export function benchView(bench: Bench, status: StatusLine, leave: () => void): HTMLElement {
  const size = h("p", { class: "aside" });
  const form = setupForm(bench);
  const view = h(
    "div",
    { class: "bench" },
    h(
      "header",
      {},
      h("div", {}, h("h1", { tabindex: -1 }, h("bdi", {}, titleOf(bench.source))), size),
      h("div", { class: "actions" }, ...sharing(bench), button(t("lab.change_table"), leave)),
    ),
    tableCard(bench),
    form,
    resultsPanel(bench, form),
  );
  const onActivity = whenChanged();
  bench.onChange(() => {
    const { table, activity, ending } = bench;
    if (table) {
      size.textContent = t("lab.size", {
        rows: grouped(table.rows),
        columns: grouped(table.columns.length),
        missing: grouped(table.missing),
      });
    }
    view.dataset.activity = activity ?? "none";
    onActivity([activity, ending], () => {
      if (activity) status.follow(t(`lab.status.${activity}`));
      else status.say(ending ? t(`lab.status.${ending}`) : "");
    });
  });
  return view;
}
