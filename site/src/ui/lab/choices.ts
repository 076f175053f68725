/** What else must go back to its proposal when one choice of a set-up changes. */
import type { Model, ReadOptions, Setup, TableFacts, Task } from "../../protocol/lab";

/** `proposed` may be Python's answer to an earlier set-up: only what still suits is taken. */
export function withProposals(setup: Setup, proposed?: Setup): Setup {
  if (!proposed || (proposed.target === null) !== (setup.target === null)) return setup;
  const task = setup.task ?? proposed.task;
  const suiting = task === proposed.task ? proposed : setup;
  return {
    ...setup,
    task,
    metric: setup.metric ?? suiting.metric,
    split: setup.split ?? suiting.split,
    models: setup.models ?? proposed.models,
  };
}

export function withTask(setup: Setup, task: Task | null): Setup {
  const split = setup.split === "stratified" ? null : setup.split;
  return { ...setup, task, split, metric: null, margin: null };
}

export function withTarget(setup: Setup, target: string | null): Setup {
  const sameKindOfModel = (target === null) === (setup.target === null);
  return {
    ...withTask(setup, null),
    target,
    models: sameKindOfModel ? setup.models : null,
    drop: setup.drop.filter((name) => name !== target),
    // To put back a column that restated one target says nothing about another.
    undo: [],
  };
}

/** A bundled data set's labels are its answer, which clustering must not be shown. */
export function withoutTarget(setup: Setup, table: TableFacts): Setup {
  const labels = setup.dataset && table.target;
  return {
    ...withTarget(setup, null),
    drop: labels ? toggled(setup.drop, labels, true) : setup.drop,
  };
}

/** Without a value, the choice goes back to the reader. */
export function withReading(setup: Setup, changes: ReadOptions): Setup {
  const renamesColumns = ["encoding", "separator", "sheet", "header_row"].some((n) => n in changes);
  const forgotten = renamesColumns ? { text: undefined, numbers: undefined } : {};
  const chosen = Object.entries({ ...setup.reading, ...forgotten, ...changes });
  const reading = Object.fromEntries(chosen.filter(([, value]) => value !== undefined));
  return { ...setup, reading };
}

export function withColumnKind(setup: Setup, column: string, kind: "text" | "numbers"): Setup {
  const list = (name: typeof kind) => toggled(setup.reading[name] ?? [], column, name === kind);
  const changed = withReading(setup, { text: list("text"), numbers: list("numbers") });
  return column === setup.target ? withTask(changed, null) : changed;
}

/** After the file was read in another way, the set-up may name columns that are gone. */
export function fittedTo(setup: Setup, table: TableFacts): Setup {
  const names = new Set(table.columns);
  const exists = (name: string | null) => name === null || names.has(name);
  return {
    ...(exists(setup.target) ? setup : withTarget(setup, table.target)),
    split_column: exists(setup.split_column) ? setup.split_column : null,
    drop: setup.drop.filter(exists),
  };
}

export function withFamily(models: Model[], name: string, isPicked: boolean): Model[] {
  const others = models.filter((model) => model.name !== name);
  return isPicked ? [...others, { name, parameters: {} }] : others;
}

export function toggled(list: string[], item: string, isIn: boolean): string[] {
  const others = list.filter((each) => each !== item);
  return isIn ? [...others, item] : others;
}
