/** What the scratch workbook has deleted or replaced. It is saved, so Undo outlasts a reload. */
import type { NamedFile } from "./notebook/write";
import { newId, UNDO_PREFIX, type Version } from "./versions";
import type { Work } from "./work";

export const MAX_TRASH_ENTRIES = 100;
export const MAX_TRASH_MEGABYTES = 100;
const PREFIX = `${UNDO_PREFIX}trash:`;

/** `changed` is by the student's code, and `replaced` by another file. */
export type FileReason = "removed" | "replaced" | "changed";

type Content = { reason: "cells"; versions: Version[] } | ({ reason: FileReason } & NamedFile);

/** `order` grows with each entry, whatever the clock does. */
export type Discarded<Reason = Content["reason"]> = Extract<Content, { reason: Reason }> & {
  key: string;
  order: number;
};

export class Trash {
  /** Files that gave up their room in a full storage. They last as long as the page. */
  readonly #unsaved = new Map<string, Discarded>();

  constructor(private readonly work: Work) {
    work.onStatus(() => work.problem === "full" && this.#giveUpRoom());
  }

  /** The latest first. */
  get all(): Discarded[] {
    return [...this.#saved, ...this.#unsaved.values()].sort(
      (a, b) => b.order - a.order || (a.key < b.key ? 1 : -1),
    );
  }

  put<Given extends Content>(content: Given): Given & { key: string; order: number } {
    const key = PREFIX + newId();
    const value = { ...content, order: Math.max(Date.now(), (this.all[0]?.order ?? 0) + 1) };
    void this.work.set(key, value);
    let bytes = 0;
    const isPastLimit = (entry: Discarded, index: number) => {
      if (index >= MAX_TRASH_ENTRIES) return true;
      if (entry.reason === "cells") return false;
      bytes += entry.bytes.length;
      return bytes > MAX_TRASH_MEGABYTES * 1e6;
    };
    this.forget(this.all.filter(isPastLimit));
    return { ...value, key };
  }

  forget(entries: Discarded[]): void {
    for (const { key } of entries) if (!this.#unsaved.delete(key)) void this.work.remove(key);
  }

  /** An import never brings these keys, so their values are as `put` wrote them. */
  get #saved(): Discarded[] {
    return this.work.keys(PREFIX).map((key) => ({ ...this.work.fields(key), key }) as Discarded);
  }

  #giveUpRoom(): void {
    for (const entry of this.#saved.filter(({ reason }) => reason !== "cells")) {
      this.#unsaved.set(entry.key, entry);
      void this.work.remove(entry.key);
    }
  }
}
