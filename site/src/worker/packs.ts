/** Where the lazy file system gets its bytes. */
import { inflateSync } from "fflate";
import type { Asset, FileIndex } from "../protocol/image";
import type { PageApi } from "../protocol/messages";
import { type FileSource, findEntry, relativePath } from "./lazy-files";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export class Packs {
  /** The address of the last pack that did not arrive. */
  failedDownload: string | null = null;
  private readonly held = new Map<string, Blob | Uint8Array>();
  private readonly indexes: FileIndex[] = [];

  constructor(
    private readonly page: Pick<PageApi, "pack" | "loading">,
    private readonly runtimeUrl: string,
  ) {}

  source(index: FileIndex): FileSource {
    this.indexes.push(index);
    return {
      root: index.root,
      read: ([pack, offset, packedBytes, bytes]) => {
        const content = this.bytes(index.packs[pack] as FileIndex["packs"][number]);
        const out = new Uint8Array(bytes);
        return bytes ? inflateSync(content.subarray(offset, offset + packedBytes), { out }) : out;
      },
    };
  }

  async prefetch(pack: Asset): Promise<void> {
    if (!this.held.has(pack.name)) this.held.set(pack.name, await this.page.pack(pack));
  }

  async prefetchFile(path: string): Promise<void> {
    for (const { root, packs } of this.indexes) {
      const entry = findEntry(root, relativePath(path));
      if (entry) await this.prefetch(packs[entry[0]] as Asset);
    }
  }

  private bytes(pack: Asset & { label: string }): Uint8Array {
    const held = this.held.get(pack.name) ?? this.download(pack);
    const bytes =
      held instanceof Blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(held)) : held;
    this.held.set(pack.name, bytes);
    return bytes;
  }

  /** Synchronous, because an import is waiting. Only this worker's thread waits with it. */
  private download(pack: Asset & { label: string }): Uint8Array {
    const url = this.runtimeUrl + pack.name;
    const request = new XMLHttpRequest();
    this.page.loading(pack.label);
    try {
      request.open("GET", url, false);
      request.responseType = "arraybuffer";
      request.send();
      const bytes = new Uint8Array(request.response);
      if (bytes.length !== pack.bytes) throw new Error(`HTTP ${request.status}`);
      return bytes;
    } catch (cause) {
      this.failedDownload = url;
      throw new Error(`Could not download ${url}`, { cause });
    } finally {
      this.page.loading(null);
    }
  }
}
