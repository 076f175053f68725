/** lab.html: leads from a file, a record, a link or an earlier visit to an open table. */
import type { Offers, RecordFacts, Setup } from "../../protocol/lab";
import { python } from "../../runtime/python";
import { bundledSource, Shelf, type Source } from "../../storage/lab-shelf";
import type { NamedFile } from "../../storage/notebook/write";
import { Work } from "../../storage/work";
import { StatusLine } from "../cell/status";
import { h } from "../dom";
import { renderView } from "../output/view";
import { button, Messages } from "../workbook/elements";
import { saveStatus } from "../workbook/save-status";
import { opening } from "../workbook/transfer";
import { Bench } from "./bench";
import { benchView } from "./bench-view";
import { asFailure, call } from "./calls";
import { whenChanged } from "./fields";
import { acceptDrops, type Dropped, readDropped } from "./files";
import { isLink, readFragment, writeFragment } from "./link";
import { StartScreen } from "./start";
import { t } from "./strings";

type Beginning = { offers: Offers; setup: Setup };

/** A link's or a record's set-up, which waits for the user to bring its table. */
type Waiting = { setup?: string; record?: NamedFile };

class LabPage {
  readonly #start: StartScreen;
  readonly #status = new StatusLine();
  readonly #messages = new Messages();
  #open?: { bench: Bench; view: HTMLElement };
  #waiting?: Waiting;
  /** Counts the user's requests, so that a slow one does not replace a later one. */
  #requests = 0;

  constructor(
    main: HTMLElement,
    private readonly shelf: Shelf,
    work: Work,
  ) {
    const onFiles = (files: File[]) => this.#attempt(() => this.#openFiles(files));
    const onSource = (source: Source) => this.#attempt(() => this.#openTable(source));
    const part = (selector: string) => main.querySelector(selector) as HTMLElement;
    this.#start = new StartScreen(part(".lab-start"), shelf, { onFiles, onSource });
    main.prepend(this.#messages.element);
    main.append(h("div", { class: "lab-status" }, this.#status.element));
    // Only its warning is wanted: the list of saved tables already says where they are kept.
    saveStatus(work);
    acceptDrops(part(".drop-veil"), onFiles);
    work.onChange((key) => key.startsWith("setup:") && this.#start.listSaved());
    const followLink = () => isLink(location.hash) && this.#attempt(() => this.#openLink());
    addEventListener("hashchange", followLink);
    followLink();
  }

  /** Whatever goes wrong is explained, and leaves the open table as it was. */
  async #attempt(action: () => Promise<void>): Promise<void> {
    this.#requests++;
    this.#messages.clear();
    try {
      await action();
    } catch (error) {
      const failure = asFailure(error);
      if (failure.wasStopped) return;
      this.#status.say("");
      this.#messages.element.replaceChildren(failure.explain(() => this.#attempt(action)));
    }
    if (this.#messages.element.hasChildNodes())
      this.#messages.element.scrollIntoView({ block: "nearest" });
  }

  /** Never settles if the user asks for something else meanwhile. */
  async #ask<T>(name: string, args: Parameters<typeof call>[1]): Promise<T> {
    const request = this.#requests;
    this.#open?.bench.stop();
    this.#status.follow(t("lab.status.reading"));
    const value = await call<T>(name, args);
    if (request !== this.#requests) return new Promise(() => {});
    this.#status.say("");
    return value;
  }

  async #begin(text: string | null): Promise<Beginning> {
    const { offers, setup } = await this.#ask<Beginning>("begin", { setup: text });
    return { offers, setup: { ...setup, models: setup.models?.length ? setup.models : null } };
  }

  async #openFiles(files: File[]): Promise<void> {
    if (files.length > 2) return this.#messages.show("danger", t("lab.one_table"));
    const dropped: Dropped[] = [];
    for (const file of files) {
      const read = async () => dropped.push(await readDropped(file));
      if (!(await opening(file, this.#messages, read))) return;
    }
    const record = dropped.find(({ isRecord }) => isRecord);
    const table = dropped.find(({ isRecord }) => !isRecord);
    if (dropped.length > 1 && !(record && table))
      return this.#messages.show("danger", t("lab.one_table"));
    const source = table && this.shelf.sourceOf(table.name, table.bytes);
    if (record) await this.#openRecord(record, source);
    else if (source) await this.#openTable(source);
  }

  async #openRecord(record: NamedFile, brought?: Source): Promise<void> {
    const { name, bytes } = record;
    const facts = await this.#ask<RecordFacts>("read_record", { record: bytes });
    if (facts.setup === null) {
      if (brought) return this.#openTable(brought, { record });
      const recorded = h("div", { class: "card" }, renderView(facts.view));
      return this.#askForTable({ record }, t("lab.record.not_from_lab", { name }), recorded);
    }
    const { setup } = await this.#begin(facts.setup);
    const { source, table } = this.#open?.bench ?? {};
    const fits = source?.bytes && table?.columns.includes(setup.target ?? "");
    const own = brought ?? (fits ? source : undefined);
    const words = t("lab.record.needs_table", { name, target: setup.target ?? "" });
    await this.#offer({ setup: facts.setup, record }, setup, own, words);
  }

  async #openLink(): Promise<void> {
    const text = readFragment(location.hash);
    if (!text) return this.#messages.show("danger", t("lab.link.damaged"));
    // A reload comes back to this tab's table, and a change of language to the one with this set-up.
    const { tables } = this.shelf;
    const known =
      tables.find(({ id }) => id === history.state?.table) ??
      tables.find(({ setup }) => setup === text);
    const { setup } = await this.#begin(text);
    const { target } = setup;
    const words =
      target === null ? t("lab.link.needs_any_table") : t("lab.link.needs_table", { target });
    const own = known?.size ? this.shelf.source(known) : undefined;
    await this.#offer({ setup: text }, setup, own, words);
  }

  /** Opens a set-up on its table or, for want of one, asks for it with `words`. */
  async #offer(waiting: Waiting, setup: Setup, own: Source | undefined, words: string) {
    const source = setup.dataset === null ? own : bundledSource(setup.dataset);
    if (source) await this.#openTable(source, waiting);
    else this.#askForTable(waiting, words);
  }

  #askForTable(waiting: Waiting, words: string, ...more: Node[]): void {
    this.#showStart();
    this.#waiting = waiting;
    const forget = button(t("lab.forget"), () => this.#leave(), "quiet");
    this.#start.messages.show("success", words, " ", forget, ...more);
  }

  async #openTable(source: Source, offered?: Waiting): Promise<void> {
    // A set-up that waits for the user's own table does not suit a bundled one.
    const given = offered ?? (source.bytes || !this.#waiting?.setup ? this.#waiting : undefined);
    const text = given?.setup ?? this.shelf.tables.find(({ id }) => id === source.id)?.setup;
    const { offers, setup } = await this.#begin(text ?? null);
    const dataset = source.bytes ? null : source.name;
    this.#showStart();
    const bench = new Bench(source, { ...setup, dataset }, offers, this.shelf, text === undefined);
    const view = benchView(bench, this.#status, () => this.#leave());
    const onSetup = whenChanged();
    bench.onChange(() => {
      if (!bench.table) return;
      const address = writeFragment(bench.setup);
      onSetup([address], () => history.replaceState({ table: source.id }, "", address));
    });
    this.#open = { bench, view };
    this.#start.element.hidden = true;
    this.#start.element.after(view);
    bench.change(bench.setup, { showPartial: true });
    // In a frame, taking the focus would scroll someone else's page.
    if (document.hasFocus()) view.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
    if (given?.record) await bench.replay(given.record);
  }

  #showStart(): void {
    this.#open?.bench.close();
    this.#open?.view.remove();
    this.#open = this.#waiting = undefined;
    this.#status.say("");
    this.#start.messages.clear();
    this.#start.listSaved();
    this.#start.element.hidden = false;
  }

  #leave(): void {
    this.#showStart();
    this.#messages.clear();
    history.replaceState(null, "", "#");
    this.#start.element.querySelector("h1")?.focus();
  }
}

export async function setUpLab(main: HTMLElement): Promise<void> {
  const isEmbedded = new URLSearchParams(location.search).has("embed");
  document.documentElement.toggleAttribute("data-embedded", isEmbedded);
  python.expect("import seedbook");
  const work = await Work.open(main.dataset.course ?? "", "lab");
  new LabPage(main, new Shelf(work), work);
  main.toggleAttribute("data-ready", true);
}
