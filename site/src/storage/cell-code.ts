/** One cell's saved code: the student's edit, its rivals, and what Reset took away. */
import { isRecord, UNDO_PREFIX, type Version } from "./versions";
import type { Work } from "./work";

/** `base` is the lesson's own code at the time, which is how a new edition is noticed. */
type Edit = { code: string; base: string };

/** Null for anything but a student's own change. */
export function editIn(value: unknown): Edit | null {
  const { code, base } = isRecord(value) ? value : ({} as Edit);
  return typeof code === "string" && typeof base === "string" && code !== base
    ? { code, base }
    : null;
}

export class CellCode {
  readonly #key: string;
  readonly #resetKey: string;

  constructor(
    private readonly work: Work,
    id: string,
    private readonly original: string,
  ) {
    this.#key = `code:${id}`;
    this.#resetKey = `${UNDO_PREFIX}reset:${id}`;
  }

  get code(): string {
    return this.#edit?.code ?? this.original;
  }

  /** Whether the lesson has changed this cell since the student edited it. */
  get hasNewEdition(): boolean {
    return this.#edit !== null && this.#edit.base !== this.original;
  }

  /** The code that Reset took away, until the next edit. */
  get beforeReset(): string | null {
    return this.#undoable?.code ?? null;
  }

  /** Calls back now, and whenever another tab, an import or an undo changes the cell. */
  watch(listener: () => void): void {
    this.work.onChange((keys) => (keys.has(this.#key) || keys.has(this.#resetKey)) && listener());
    listener();
  }

  type(code: string): void {
    if (code === this.code) return;
    const base = (code === this.beforeReset ? this.#undoable : this.#edit)?.base;
    const isSettled = base === undefined || code === this.original || code === base;
    this.#save({ code, base: isSettled ? this.original : base });
  }

  reset(): void {
    const edit = this.#edit;
    if (!edit) return;
    this.#save({ code: this.original, base: this.original });
    void this.work.set(this.#resetKey, edit, { keepCurrent: true });
  }

  /** The code that it replaces stays as a rival until the student discards it. */
  adopt(code: string): void {
    this.#save({ code, base: this.original }, { keepCurrent: true });
  }

  keepDespiteNewEdition(): void {
    this.#save({ code: this.code, base: this.original });
  }

  /** The versions that hold other code, by that code. Those that add nothing are dropped. */
  rivals(): Map<string, Version[]> {
    const rivals = new Map<string, Version[]>();
    const needless: Version[] = [];
    // Where an import or another tab has filled the cell since a reset, Undo reset is gone.
    const resets = this.work.versions(this.#resetKey).slice(this.#undoable ? 1 : 0);
    for (const rival of [...this.work.rivals(this.#key), ...resets]) {
      const code = editIn(rival.value)?.code;
      if (code !== undefined && code !== this.code) {
        if (!rivals.has(code)) rivals.set(code, []);
        rivals.get(code)?.push(rival);
      } else if (rival.key === this.#key) needless.push(rival);
    }
    if (needless.length) this.discard(needless);
    return rivals;
  }

  discard(rivals: Version[]): void {
    for (const key of new Set(rivals.map(({ key }) => key))) void this.work.drop(key, rivals);
  }

  get #edit(): Edit | null {
    return editIn(this.work.get(this.#key));
  }

  get #undoable(): Edit | null {
    return this.#edit ? null : editIn(this.work.get(this.#resetKey));
  }

  #save(edit: Edit, options = {}): void {
    if (this.#undoable) this.discard(this.work.versions(this.#resetKey).slice(0, 1));
    void this.work.set(this.#key, edit, options);
  }
}
