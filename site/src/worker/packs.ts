/** Where the lazy file system gets its bytes. */
import { gunzipSync } from "fflate";
import type { Asset, FileIndex } from "../protocol/image";
import type { PageApi } from "../protocol/messages";
import { type FileSource, findEntry, relativePath } from "./lazy-files";

type Pack = FileIndex["packs"][number];

export class Packs {
  /** The address of the last pack that did not arrive. */
  failedDownload: string | null = null;
  private readonly reserved = new Map<string, Uint8Array>();
  private readonly unpacked = new Map<string, Uint8Array>();
  private readonly indexes: FileIndex[] = [];

  constructor(
    private readonly page: Pick<PageApi, "unpacked" | "packed" | "loading">,
    private readonly runtimeUrl: string,
  ) {}

  source(index: FileIndex): FileSource {
    this.indexes.push(index);
    return {
      root: index.root,
      read: ([pack, offset, bytes]) =>
        this.open(index.packs[pack] as Pack).subarray(offset, offset + bytes),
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

  private open(pack: Pack): Uint8Array {
    let bytes = this.unpacked.get(pack.name);
    if (!bytes) {
      bytes = gunzipSync(this.reserved.get(pack.name) ?? this.download(pack));
      this.unpacked.set(pack.name, bytes);
    }
    return bytes;
  }

  /** Synchronous, because an import is waiting. Only this worker's thread waits with it. */
  private download(pack: Pack): Uint8Array {
    const url = this.runtimeUrl + pack.name;
    const request = new XMLHttpRequest();
    this.page.loading(pack.label);
    try {
      request.open("GET", url, false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.response.byteLength !== pack.bytes) throw new Error(`HTTP ${request.status}`);
      return new Uint8Array(request.response);
    } catch (cause) {
      this.failedDownload = url;
      throw new Error(`Could not download ${url}`, { cause });
    } finally {
      this.page.loading(null);
    }
  }
}
