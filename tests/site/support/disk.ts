import type { Address, Disk } from "../../../site/src/storage/database";
import type { Version } from "../../../site/src/storage/versions";

type Connection = { answers: (() => void)[]; hasNews: boolean; listeners: (() => void)[] };

const idle = () => new Promise((resolve) => setImmediate(resolve));

/**
 * Storage that tabs share, with the test in charge of time. As in IndexedDB, requests take effect
 * whole and in the order made, and a tab hears the answers, and the other tabs, some time later.
 */
export class SharedDisk {
  isFull = false;
  /** Every version that was ever stored. */
  readonly history: Version[] = [];
  readonly #stored = new Map<string, Version>();
  readonly #connections = new Set<Connection>();

  connect(): { disk: Disk; answer(): Promise<void>; hear(): Promise<void>; close(): void } {
    const own: Connection = { answers: [], hasNews: false, listeners: [] };
    this.#connections.add(own);
    const request = <T>(act: () => T) => {
      const result = new Promise<T>((resolve) => resolve(structuredClone(act())));
      result.catch(() => {});
      return new Promise<T>((resolve) => own.answers.push(() => resolve(result)));
    };
    const all = () => [...this.#stored.values()];
    return {
      disk: {
        readCourse: () => request(all),
        readPage: (_, page) => request(() => all().filter((version) => version.page === page)),
        write: (added, removed = []) => request(() => this.#write(added, removed)),
        joinTabs: (_course, _page, onChange) => {
          own.listeners.push(onChange);
          return () => {
            for (const other of this.#connections) if (other !== own) other.hasNews = true;
          };
        },
      },
      answer: () => this.#answer(own),
      hear: () => this.#hear(own),
      close: () => this.#connections.delete(own),
    };
  }

  /** Answers every request and, `withNews`, lets the tabs hear each other, until all is quiet. */
  async settle({ withNews = true } = {}): Promise<void> {
    for (let round = 0; ; round++) {
      await idle();
      const busy = [...this.#connections].filter(
        ({ answers, hasNews }) => answers.length || (withNews && hasNews),
      );
      if (busy.length === 0) return;
      if (round > 1000) throw new Error("The tabs never fall quiet");
      for (const each of busy) await (each.answers.length ? this.#answer(each) : this.#hear(each));
    }
  }

  async #answer({ answers }: Connection): Promise<void> {
    answers.shift()?.();
    await idle();
  }

  async #hear(connection: Connection): Promise<void> {
    if (connection.hasNews) for (const listener of connection.listeners) listener();
    connection.hasNews = false;
    await idle();
  }

  #write(added: Version[], removed: Address[]): void {
    if (this.isFull && added.length) throw new DOMException("", "QuotaExceededError");
    for (const version of structuredClone(added)) {
      const { course, page, key, id } = version;
      this.#stored.set([course, page, key, id].join(), version);
      this.history.push(version);
    }
    for (const address of removed) this.#stored.delete(address.join());
  }
}
