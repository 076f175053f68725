/** The place where a run streams in and its results stay. */
import { h } from "../dom";
import { renderView } from "../output/view";
import { moreSeeds, renderAnswer } from "./answer";
import type { Answer, Bench } from "./bench";
import { refill, whenChanged } from "./fields";
import { LiveRuns } from "./live";
import { t } from "./strings";

function caveatOf({ plan, done }: Answer, bench: Bench): string {
  const isCurrent =
    bench.canRun && JSON.stringify(plan.setup) === JSON.stringify(bench.plan?.setup);
  if (!isCurrent) return t("lab.results.earlier");
  const total = plan.total_fits;
  const partial = done < total ? [t("lab.results.partial", { done, total })] : [];
  return [...partial, ...(bench.plan?.cautions ?? [])].join(" ");
}

export function resultsPanel(bench: Bench, form: HTMLElement): HTMLElement {
  const heading = h("h2", { id: "lab-results", tabindex: -1 }, t("lab.results"));
  const live = new LiveRuns();
  const trouble = h("div", { role: "alert" });
  const caveat = h("p", { class: "note warning", hidden: true });
  const replay = h("section", { class: "card replay" });
  const answer = h("div");
  const more = moreSeeds(bench, form);
  const spoken = h("p", { class: "visually-hidden", role: "status" });
  const panel = h(
    "section",
    { class: "stack results", "aria-labelledby": heading.id },
    ...[heading, trouble, live.element, replay, caveat, answer, spoken],
  );
  const [onFitting, onFailure] = [whenChanged(), whenChanged()];
  const [onReplay, onAnswer] = [whenChanged(), whenChanged()];

  bench.onProgress = (progress, titles) => live.update(progress, titles);
  bench.onChange(() => {
    const isFitting = bench.task !== undefined && bench.task.activity !== "saving";
    const failure = bench.failure?.of === "task" ? bench.failure.cause : undefined;
    const { answer: shown, replayed, activity } = bench;

    onFitting([isFitting], () => {
      if (!isFitting) return live.end();
      live.clear();
      panel.hidden = false;
      if (answer.contains(document.activeElement)) heading.focus({ preventScroll: true });
      heading.scrollIntoView({ block: "start" });
    });
    onFailure([failure], () => {
      refill(trouble, [failure?.explain(() => bench.run())]);
      if (failure) trouble.scrollIntoView({ block: "nearest" });
    });
    onReplay([replayed], () => {
      replay.hidden = !replayed;
      if (!replayed) return replay.replaceChildren();
      const title = h("h3", { class: "kicker" }, t("lab.replay", { name: replayed.name }));
      replay.dataset.status = replayed.status;
      replay.replaceChildren(title, renderView(replayed.view));
      spoken.textContent = replayed.view.sentence;
    });
    onAnswer([shown], () => {
      if (!shown) return;
      live.clear();
      refill(answer, [renderAnswer(bench, shown, form, more)]);
      if (!replayed) spoken.textContent = answer.querySelector(".sentence")?.textContent ?? "";
    });

    // After Stop the dots stay, until the results take their place or the set-up changes.
    if (!isFitting && bench.ending !== "stopped") live.clear();
    answer.hidden = isFitting || live.element.hasChildNodes();
    // Whether an edit outdates the results is not known until it is checked.
    answer.classList.toggle("unchecked", activity === "reading" || activity === "planning");
    if (!activity || answer.hidden) {
      const words = shown && !answer.hidden ? caveatOf(shown, bench) : "";
      caveat.textContent = words;
      caveat.hidden = !words;
    }
    panel.hidden = !(isFitting || shown || replayed || failure || live.element.hasChildNodes());
  });
  return panel;
}
