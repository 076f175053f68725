/** Made-up days with several notebooks in two tabs. The model is what each notebook should hold. */
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { DataFiles } from "../../site/src/storage/data-files";
import { importWork } from "../../site/src/storage/import-work";
import { NotebookList } from "../../site/src/storage/notebook-list";
import { FIRST_NOTEBOOK, newNotebookPage } from "../../site/src/storage/notebook-pages";
import { Sheet } from "../../site/src/storage/sheet";
import { Trash } from "../../site/src/storage/trash";
import { Work } from "../../site/src/storage/work";
import { readWorkFile, writeWorkFile } from "../../site/src/storage/work-file";
import { SEEDED } from "./support/damage";
import { SharedDisk } from "./support/disk";
import { COURSE, text } from "./support/tab";

const pick = <T>(items: T[], at: number) => items[at % items.length];
const dataFile = (content: string) => ({
  name: "data.csv",
  bytes: new TextEncoder().encode(content),
});

async function finish<T>(shared: SharedDisk, action: Promise<T> | T): Promise<T> {
  await shared.settle();
  return action;
}

async function visit(shared: SharedDisk, page: string) {
  const { disk, close } = shared.connect();
  const opening = Promise.all([Work.open(COURSE, page, disk), NotebookList.open(COURSE, disk)]);
  const [work, list] = await finish(shared, opening);
  list.follow(work, () => "Untitled");
  const trash = new Trash(work);
  return { work, list, close, sheet: new Sheet(work, trash), files: new DataFiles(work, trash) };
}

async function contents(shared: SharedDisk, page: string): Promise<string[]> {
  const { work, files, close } = await visit(shared, page);
  close();
  const codes = work.keys("code:").map((key) => work.fields(key).code);
  return [...codes, ...files.all.map(({ bytes }) => text(bytes))].sort();
}

class Day {
  readonly disk = new SharedDisk();
  readonly held = new Map([[FIRST_NOTEBOOK, []]]);
  readonly deleted = new Set<string>();
  tabs = [];
  count = 0;

  fresh(): string {
    return `<${++this.count}>`;
  }

  async go(tab, page: string): Promise<void> {
    tab.close();
    this.tabs[this.tabs.indexOf(tab)] = await visit(this.disk, page);
  }
}

const STEPS = {
  startNew: (day, tab) => day.go(tab, newNotebookPage()),
  switchTo: (day, tab, at) => day.go(tab, pick(tab.list.all, at).page),
  type(day, { work, sheet }) {
    const source = day.fresh();
    sheet.append([{ kind: "code", source }]);
    day.held.set(work.page, [...(day.held.get(work.page) ?? []), source]);
    day.deleted.delete(work.page);
  },
  async open(day, { list }, at) {
    const [source, data] = [day.fresh(), day.fresh()];
    day.disk.isFull = at === 0;
    const notebook = { cells: [{ kind: "code", source }], files: [dataFile(data)] };
    const page = await finish(day.disk, list.create("same", notebook));
    assert.equal(page === undefined, day.disk.isFull);
    day.disk.isFull = false;
    if (page) day.held.set(page, [source, data]);
  },
  rename: (_, { list }, at) => void list.rename(pick(list.all, at).page, "same"),
  delete(day, { list }, at) {
    const entry = pick(list.all.slice(1), at);
    if (!entry) return;
    void list.delete(entry);
    day.deleted.add(entry.page);
  },
  restore(day, { list }, at) {
    const entry = pick(list.deleted, at);
    if (entry) void list.restore(entry.page, "");
    day.deleted.delete(entry?.page);
  },
  async deleteForGood(day, { list }, at) {
    const entry = pick(list.deleted, at);
    if (!entry) return;
    await finish(day.disk, list.deleteForGood(entry.page));
    assert.deepEqual(await contents(day.disk, entry.page), []);
    day.deleted.delete(entry.page);
    day.held.delete(entry.page);
  },
};

async function expectNotebooks(disk: SharedDisk, held: [string, string[]][]): Promise<void> {
  const { list } = await visit(disk, FIRST_NOTEBOOK);
  assert.deepEqual(list.all.map(({ page }) => page).sort(), held.map(([page]) => page).sort());
  assert.equal(new Set(list.all.map(({ name }) => name)).size, held.length);
  for (const [page, expected] of held)
    assert.deepEqual(await contents(disk, page), expected.toSorted());
}

test("each notebook holds its own work, here and after an export, until it is deleted", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS), "type"), fc.nat(1), fc.nat(5));
  const days = fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (plan) => {
    const day = new Day();
    day.tabs = [await visit(day.disk, FIRST_NOTEBOOK), await visit(day.disk, FIRST_NOTEBOOK)];
    for (const [name, tab, at] of plan) {
      await STEPS[name](day, day.tabs[tab], at);
      await day.disk.settle();
    }
    const listed = [...day.held].filter(([page]) => !day.deleted.has(page));
    await expectNotebooks(day.disk, listed);

    const file = writeWorkFile(COURSE, await finish(day.disk, day.tabs[0].work.courseVersions()));
    assert.deepEqual(
      file.match(/<\d+>/g)?.length ?? 0,
      listed.flatMap(([, held]) => held.filter((content) => file.includes(content))).length,
    );
    const elsewhere = new SharedDisk();
    const { work } = await visit(elsewhere, FIRST_NOTEBOOK);
    for (const _ of ["once", "again"])
      await finish(elsewhere, importWork(work, readWorkFile(file, COURSE)));
    await expectNotebooks(elsewhere, listed);
  });
  await fc.assert(days, { ...SEEDED, numRuns: 200 });
});
