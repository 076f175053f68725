/** Where the lazy file system gets its bytes. */
import { gunzipSync } from "fflate";
import { pastCaches, verified } from "../protocol/downloads";
import type { Asset, FileIndex } from "../protocol/image";
import type { PageApi } from "../protocol/messages";
import { type FileSource, findEntry, ReadInterrupted, relativePath } from "./lazy-files";

type Pack = FileIndex["packs"][number];

export class Packs {
  /** Packs that the running job could not get, and does not ask for again. */
  readonly failed = new Set<Pack>();
  private readonly reserved = new Map<string, Uint8Array>();
  private readonly unpacked = new Map<string, Uint8Array>();
  private readonly indexes: FileIndex[] = [];

  constructor(
    private readonly page: Pick<PageApi, "unpacked" | "packed" | "loading" | "downloadFailed">,
    private readonly runtimeUrl: string,
    /** Called inside a read that fails, unless only a traceback's source is lost by it. */
    public interrupt: (url: string) => void,
  ) {}

  source(index: FileIndex): FileSource {
    this.indexes.push(index);
    return {
      root: index.root,
      read: ([pack, offset, bytes], path) =>
        this.open(index.packs[pack] as Pack, path).subarray(offset, offset + bytes),
    };
  }

  /** The browser unpacks faster than we can, but only asynchronously. */
  async prefetch(pack: Asset): Promise<void> {
    if (!this.unpacked.has(pack.name)) this.unpacked.set(pack.name, await this.page.unpacked(pack));
  }

  /** The first pack of each package holds what importing it reads. */
  async prefetchPackages(labels: string[]): Promise<void> {
    const { packs } = this.indexes[0] as FileIndex;
    const wanted = labels.flatMap((name) => packs.find(({ label }) => label === name) ?? []);
    this.page.loading(labels[0] ?? null);
    // One that fails is tried again, and reported, when it is read.
    await Promise.allSettled(wanted.map((pack) => this.prefetch(pack)));
    this.page.loading(null);
  }

  /** For a worker that cannot download packs for itself. */
  async reserveAll(): Promise<void> {
    const reserve = async (pack: Pack) => {
      if (!this.unpacked.has(pack.name)) this.reserved.set(pack.name, await this.page.packed(pack));
    };
    await Promise.all(this.indexes.flatMap(({ packs }) => packs.map(reserve)));
  }

  /** Has each file's pack at hand for one call of `use`, and does not keep those that it fetched. */
  async borrow(paths: string[], use: (path: string) => Promise<void>): Promise<void> {
    for (const pack of new Set(paths.map((path) => this.packOf(path)))) {
      const wasHeld = this.unpacked.has(pack.name);
      await this.prefetch(pack);
      for (const path of paths) if (this.packOf(path) === pack) await use(path);
      if (!wasHeld) this.unpacked.delete(pack.name);
    }
  }

  private packOf(path: string): Pack {
    const { root, packs } = this.indexes[0] as FileIndex;
    return packs[findEntry(root, relativePath(path))?.[0] as number] as Pack;
  }

  private open(pack: Pack, path: string): Uint8Array {
    let bytes = this.unpacked.get(pack.name);
    if (!bytes) {
      bytes = gunzipSync(this.reserved.get(pack.name) ?? this.download(pack, path));
      this.unpacked.set(pack.name, bytes);
    }
    return bytes;
  }

  private download(pack: Pack, path: string): Uint8Array {
    const url = this.runtimeUrl + pack.name;
    if (!this.failed.has(pack)) {
      this.page.loading(pack.label);
      const bytes = request(url, pack) ?? request(pastCaches(url), pack);
      this.page.loading(null);
      if (bytes) return bytes;
      this.failed.add(pack);
    }
    const isSource = path.endsWith(".py");
    this.page.downloadFailed(url, isSource);
    if (isSource) throw new Error(url);
    this.interrupt(url);
    throw new ReadInterrupted(url);
  }
}

/** Synchronous, because an import is waiting. Only this worker's thread waits with it. */
function request(url: string, { crc32 }: Asset): Uint8Array | null {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.send();
    return verified(new Uint8Array(request.response), crc32);
  } catch {
    return null;
  }
}
