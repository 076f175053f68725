/**
 * Made-up days of work in two tabs, on a slow disk that may fill up. Every edit and every file has
 * content of its own, and the model is the set of those that the student has not given up.
 */
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { importWork } from "../../site/src/storage/import-work";
import { MAX_TRASH_ENTRIES } from "../../site/src/storage/trash";
import { readWorkFile, writeWorkFile } from "../../site/src/storage/work-file";
import { SEEDED } from "./support/damage";
import { SharedDisk } from "./support/disk";
import { COURSE, ORIGINAL, Tab, text } from "./support/tab";

const pick = <T>(items: T[], at: number) => items[at % items.length];
const bytesOf = (content: string) => new TextEncoder().encode(content);
const contentsIn = (value: unknown) => JSON.stringify(value).match(/<\d+>/g) ?? [];

class Day {
  readonly disk = new SharedDisk();
  readonly owed = new Set<string>();
  readonly kinds = new Map<string, string>();
  readonly exports: string[] = [];
  tabs: Tab[] = [];
  wasFull = false;
  #count = 0;

  fresh(): string {
    const content = `<${++this.#count}>`;
    this.owed.add(content);
    return content;
  }

  async finish<T>(action: Promise<T>): Promise<T> {
    await this.disk.settle({ withNews: false });
    return action;
  }

  /** What never reached the disk may be lost, but only from a tab that says so. */
  async reload(tab: Tab): Promise<void> {
    await this.disk.settle({ withNews: false });
    if (tab.work.hasUnsaved) {
      assert.equal(tab.work.problem, "full");
      for (const content of contentsIn(tab.view())) this.#excuseIfNeverStored(content);
    }
    await this.disk.settle({ withNews: false });
    tab.connection.close();
    this.tabs[this.tabs.indexOf(tab)] = await Tab.open(this.disk);
  }

  #excuseIfNeverStored(content: string): void {
    const values = this.disk.history.map(({ value }) =>
      value instanceof Uint8Array ? text(value) : value,
    );
    if (!contentsIn(values).includes(content)) this.owed.delete(content);
  }
}

type Step = (day: Day, tab: Tab, at: number) => unknown;
const cellAt = (tab: Tab, at: number) => tab.cell(pick(tab.sheet.places, at).id);

const STEPS: Record<string, Step> = {
  type(day, tab, at) {
    const cell = cellAt(tab, at);
    for (const givenUp of [cell.code, cell.beforeReset]) day.owed.delete(givenUp ?? "");
    cell.type(day.fresh());
  },
  addCell(day, { sheet }, at) {
    const kind = at % 2 ? "text" : "code";
    const [id] = sheet.insertAfter(pick(sheet.places, at).id, { kind, source: day.fresh() });
    day.kinds.set(id, kind);
  },
  run(_, tab, at) {
    const { id } = pick(tab.sheet.places, at);
    const outputs = [{ kind: "stdout", text: `of ${tab.cell(id).code}` }];
    tab.sheet.outputs.put(id, { code: tab.cell(id).code, outputs, error: null, isFromFile: false });
  },
  move: (_, { sheet }, at) => sheet.move(pick(sheet.places, at).id, at % 3 ? 1 : -1),
  deleteCell: (_, { sheet }, at) => sheet.delete([pick(sheet.places, at).id]),
  deleteAll: (_, { sheet }) => sheet.delete(sheet.places.map(({ id }) => id)),
  undoDelete(_, tab) {
    const [latest] = tab.sheet.deletions;
    if (latest) tab.sheet.restore(latest);
  },
  deleteAndUndo(_, tab, at) {
    const { cells } = tab.view();
    const deletion = tab.sheet.delete([pick(tab.sheet.places, at).id]);
    if (deletion) tab.sheet.restore(deletion);
    assert.deepEqual(tab.view().cells, cells);
  },
  reset(_, tab, at) {
    const cell = cellAt(tab, at);
    const { code } = cell;
    if (code === ORIGINAL) return;
    cell.reset();
    assert.deepEqual([cell.code, cell.beforeReset], [ORIGINAL, code]);
  },
  undoReset(_, tab, at) {
    const cell = cellAt(tab, at);
    if (cell.beforeReset) cell.type(cell.beforeReset);
  },
  useRival(day, tab, at) {
    const cell = cellAt(tab, at);
    for (const [code, versions] of [...cell.rivals()].slice(0, 1)) {
      day.owed.delete(cell.beforeReset ?? "");
      cell.adopt(code);
      cell.discard(versions);
    }
  },
  discardRival(day, tab, at) {
    const cell = cellAt(tab, at);
    for (const [code, versions] of [...cell.rivals()].slice(0, 1)) {
      day.owed.delete(code);
      cell.discard(versions);
    }
  },
  addFile: (day, { files }, at) =>
    files.put({ name: `${at % 2}.csv`, bytes: bytesOf(day.fresh()) }),
  removeFile: (_, { files }, at) => files.remove(pick(files.all, at)?.name ?? ""),
  restoreFile(_, { files, trash }, at) {
    const file = pick(trash.all, at);
    if (!file || file.reason === "cells") return;
    files.restore(file);
    assert.deepEqual(files.get(file.name)?.bytes, file.bytes);
  },
  async exportWork(day, { work }) {
    const file = writeWorkFile(COURSE, await day.finish(work.courseVersions()));
    assert.doesNotMatch(file, /"(undo|output):/);
    day.exports.push(file);
  },
  async importWork(day, tab, at) {
    const file = pick(day.exports, at);
    if (!file) return;
    await day.disk.settle();
    const { files } = tab.view();
    await day.finish(importWork(tab.work, readWorkFile(file, COURSE)));
    assert.deepEqual({ ...tab.view().files, ...files }, tab.view().files);
  },
  reload: (day, tab) => day.reload(tab),
  answer: (_, { connection }) => connection.answer(),
  hear: (_, { connection }) => connection.hear(),
  settle: (day) => day.disk.settle(),
};

const fillOrFree: Step = (day) => {
  day.disk.isFull = !day.disk.isFull;
  day.wasFull = true;
};

/** Found by far longer searches. A number is the tab. */
const RARE_DAYS = [
  "type:1 reload type type:1 settle discardRival:1 reset answer hear:1",
  "type fillOrFree reset fillOrFree deleteAll fillOrFree",
];

const planOf = (day: string) =>
  day.split(" ").map((step): [string, number, number] => {
    const [name, tab = 0] = step.split(":");
    return [name, Number(tab), 0];
  });

async function live(steps: Record<string, Step>, plan: [string, number, number][]): Promise<void> {
  const day = new Day();
  day.tabs = [await Tab.open(day.disk), await Tab.open(day.disk)];
  for (const [name, tab, at] of plan) {
    await steps[name](day, day.tabs[tab], at);
    // Earlier files give up their room in a full storage.
    for (const content of day.tabs.flatMap((each) => each.view().earlierFiles))
      if (day.wasFull) day.owed.delete(content);
    // The student's next action comes in a later task.
    await new Promise((resolve) => setImmediate(resolve));
  }
  await day.disk.settle();
  const shown = day.tabs.map((tab) => tab.view());
  for (const tab of [...day.tabs]) await day.reload(tab);
  await day.disk.settle();
  const reloaded = day.tabs[0].view();

  if (!day.wasFull) assert.deepEqual(shown, [reloaded, reloaded]);
  const found = new Set(contentsIn(reloaded));
  assert.deepEqual(
    [...day.owed].filter((content) => !found.has(content)),
    [],
  );
  for (const { id } of reloaded.cells) {
    const kept = day.tabs[0].sheet.outputs.get(id);
    if (kept) assert.equal(kept.outputs[0].text, `of ${kept.code}`);
  }
  if (!day.wasFull)
    for (const { id, kind } of reloaded.cells) assert.equal(kind, day.kinds.get(id) ?? "code");
}

for (const [disk, steps] of Object.entries({ roomy: STEPS, filling: { ...STEPS, fillOrFree } }))
  test(`on a ${disk} disk, nothing is lost that the student did not give up`, async (context) => {
    // Ids break ties between versions, so they and the clock must repeat too.
    let count = 0;
    context.mock.timers.enable({ apis: ["setTimeout"] });
    context.mock.method(Date, "now", () => 1_767_225_600_000);
    context.mock.method(crypto, "getRandomValues", () =>
      Uint32Array.of(Math.imul(++count, 0x9e3779b1), count),
    );
    const names = [...Object.keys(steps), "type", "type", "answer", "hear"];
    const step = fc.tuple(fc.constantFrom(...names), fc.nat(1), fc.nat(5));
    const days = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), (plan) => {
      count = 0;
      return live(steps, plan);
    });
    const examples = RARE_DAYS.map(planOf).filter((plan) => plan.every(([name]) => name in steps));
    await fc.assert(days, { ...SEEDED, numRuns: 1000, examples: examples.map((plan) => [plan]) });
  });

test("the trash keeps the latest deletions, and a file as it was before code first changed it", async () => {
  const { files, sheet, trash } = await Tab.open(new SharedDisk());
  for (const content of ["mine", "run 1", "run 2"])
    files.put({ name: "a.csv", bytes: bytesOf(content) }, "changed");
  assert.deepEqual(
    trash.all.map(({ bytes }) => text(bytes)),
    ["mine"],
  );

  for (const name of ["b", "c"]) {
    files.put({ name, bytes: new Uint8Array(60_000_000) });
    files.remove(name);
  }
  assert.deepEqual(
    trash.all.map(({ name }) => name),
    ["c"],
  );

  for (let number = 0; number <= MAX_TRASH_ENTRIES; number++)
    sheet.delete(sheet.append([{ kind: "code", source: `<${number}>` }]));
  const left = contentsIn(trash.all);
  assert.deepEqual([left.length, left[0], left.at(-1)], [100, "<100>", "<1>"]);
});

test("outputs are kept within their limits, while their cells can come back and there is room", async () => {
  const disk = new SharedDisk();
  const { sheet, trash, work } = await Tab.open(disk);
  const cell = (megabytes: number) => ({
    kind: "code",
    source: "x",
    result: { outputs: [{ kind: "stdout", text: "x".repeat(megabytes * 1e6) }], error: null },
  });
  const ids = sheet.append([6, 4, 4, 4, 4, 4, 4, 4, 4, 1].map(cell));
  const tooLarge = ids.flatMap((id, at) => (sheet.outputs.get(id).isTooLarge ? at : []));
  assert.deepEqual(tooLarge, [0, 8]);

  sheet.delete([ids[1]]);
  trash.forget([sheet.delete([ids[2]])]);
  await disk.settle();
  const reloaded = (await Tab.open(disk)).sheet.outputs;
  assert.deepEqual([Boolean(reloaded.get(ids[1])), reloaded.get(ids[2])], [true, undefined]);

  disk.isFull = true;
  sheet.outputs.put(ids[3], { ...cell(1).result, code: "x", isFromFile: false });
  await disk.settle();
  assert.deepEqual([work.keys("output:"), work.problem], [[], undefined]);
});

test("an import with more cells than a page can show is refused whole", async () => {
  const { work } = await Tab.open(new SharedDisk());
  const cell = (id: string) => ({
    course: COURSE,
    page: "scratch",
    key: `cell:${id}`,
    id,
    time: 1,
    value: {},
  });
  const cells = Array.from({ length: 5001 }, (_, number) => cell(String(number)));
  await assert.rejects(importWork(work, cells), { reason: "many_cells" });
  assert.deepEqual(work.keys(), []);
});
