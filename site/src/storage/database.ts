import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Version } from "./versions";

export type Address = [course: string, page: string, key: string, id: string];

interface Schema extends DBSchema {
  versions: { key: Address; value: Version };
}

/** Renaming the database would hide everyone's work. Raise the version and migrate instead. */
const NAME = "seedbook-work";
const VERSION = 1;

/** Storage as one tab sees it. */
export type Disk = {
  readCourse: typeof readCourse;
  readPage: typeof readPage;
  write: typeof write;
  joinTabs: typeof joinTabs;
};

export const database: Disk = { readCourse, readPage, write, joinTabs };

let connection: Promise<IDBPDatabase<Schema>> | undefined;

/** Rejects where storage is blocked, and with a VersionError where a newer Seedbook owns it. */
async function connect(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>(NAME, VERSION, {
    upgrade(opened) {
      opened.createObjectStore("versions", { keyPath: ["course", "page", "key", "id"] });
    },
    blocking() {
      void connection?.then((opened) => opened.close());
      connection = undefined;
    },
    terminated() {
      connection = undefined;
    },
  });
  return connection;
}

/** Arrays sort after strings, so this spans every address that starts with `prefix`. */
function under(prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

async function readCourse(course: string): Promise<Version[]> {
  return (await connect()).getAll("versions", under([course]));
}

/** A page's versions. Those in `known` are not read again: some hold whole data files. */
async function readPage(
  course: string,
  page: string,
  known: Map<string, Version[]>,
): Promise<Version[]> {
  const { store } = (await connect()).transaction("versions");
  const range = under([course, page]);
  if (known.size === 0) return store.getAll(range);
  const addresses = await store.getAllKeys(range);
  const versions = addresses.map(
    (address) => known.get(address[2])?.find(({ id }) => id === address[3]) ?? store.get(address),
  );
  return (await Promise.all(versions)) as Version[];
}

/** All or nothing. It reads nothing first, so it commits even while the page is being closed. */
async function write(added: Version[], removed: Address[] = []): Promise<void> {
  const transaction = (await connect()).transaction("versions", "readwrite");
  const steps: Promise<unknown>[] = [transaction.done];
  try {
    for (const version of added) steps.push(transaction.store.put(version));
    for (const address of removed) steps.push(transaction.store.delete(address));
    transaction.commit();
  } catch (error) {
    steps.unshift(Promise.reject(error));
    transaction.abort();
  }
  await Promise.all(steps);
}

/** Calls back when another tab may have changed a page. Returns a way to tell the others so. */
function joinTabs(course: string, page: string, onChange: () => void): (page?: string) => void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }) => {
    if (data.course === course && (data.page ?? page) === page) onChange();
  };
  // A tab that was frozen has missed those messages.
  document.addEventListener("visibilitychange", () => document.hidden || onChange());
  return (changed) => channel.postMessage({ course, page: changed });
}
