/** One worker with one Python in it, from its start to its end. */
import { openChannel } from "../protocol/channel";
import type { Asset } from "../protocol/image";
import type { PageApi, Reply, Request, WorkerApi } from "../protocol/messages";
import { downloadAll, manifest, pack, runtimeUrl, unpack } from "./assets";

export type Services = Partial<Omit<PageApi, "unpacked" | "pack">> & {
  downloading?(loadedBytes: number, totalBytes: number): void;
};

// Pyodide needs a module worker, and from file:// or another origin only a tiny inline one starts.
// So the real code follows as its first message.
const BOOTSTRAP = "onmessage=e=>{onmessage=null;(0,eval)(e.data)}";
const bootstrapUrl =
  self.origin === "null" || location.protocol === "file:"
    ? `data:text/javascript,${BOOTSTRAP}`
    : URL.createObjectURL(new Blob([BOOTSTRAP], { type: "text/javascript" }));

let snapshotWorks = true;

export class PythonWorker {
  /** Rejects if Python could not start, from the snapshot or without it. */
  readonly ready: Promise<void>;
  /** Started from the snapshot. */
  isRestored = false;
  private thread: ReturnType<typeof spawn> | undefined;
  private isEnded = false;

  constructor(
    private readonly services: Services,
    private readonly workers: number,
    restore: boolean,
  ) {
    this.ready = this.start(restore && snapshotWorks);
  }

  /** Rejects if the worker dies or is ended. */
  async call(run: number, request: Request): Promise<Reply> {
    return this.api.call(run, request);
  }

  get api() {
    if (!this.thread) throw new Error("Python has ended");
    return this.thread.api;
  }

  end(): void {
    this.isEnded = true;
    this.thread?.close(new Error("Python has ended"));
    this.thread = undefined;
  }

  private async start(restore: boolean): Promise<void> {
    try {
      await this.startThread(restore);
      this.isRestored = restore;
    } catch (error) {
      this.thread?.close(error as Error);
      if (!restore || this.isEnded) throw error;
      await this.startThread(false);
      snapshotWorks = false;
    }
  }

  private async startThread(restore: boolean): Promise<void> {
    let isStarted = false;
    const downloaded = downloadAll(assetsToStart(restore), (loaded, total) => {
      if (!this.isEnded) this.services.downloading?.(loaded, total);
    });
    downloaded.catch(() => {});
    const started = (async () => {
      const code = new TextDecoder().decode(await unpack(manifest.workerCode));
      if (this.isEnded) throw new Error("Python has ended");
      const thread = spawn(
        code,
        this.services,
        (detail) => isStarted && this.services.died?.(detail),
      );
      this.thread = thread;
      const lockName = `seedbook-worker-${Math.random()}`;
      await thread.api.start({ manifest, runtimeUrl, restore, workers: this.workers, lockName });
      // A worker that vanishes fires no event, but it lets go of its lock.
      navigator.locks?.request(lockName, () => thread.die("The worker ended")).catch(() => {});
    })();
    // A failed download says more than the failed start that follows from it.
    await started.catch(async (error) => Promise.reject(await downloaded.then(() => error)));
    isStarted = true;
  }
}

function assetsToStart(restore: boolean): Asset[] {
  const { workerCode, interpreter, indexes, packs, otherPacks, snapshot } = manifest;
  const common = [workerCode, interpreter, ...indexes, ...packs.always];
  const own = restore
    ? [snapshot.layout, snapshot.trampolines, ...packs.restored, ...snapshot.heap]
    : packs.cold;
  return [...common, ...own, ...otherPacks];
}

function spawn(code: string, services: Services, onDeath: (detail: string) => void) {
  const worker = new Worker(bootstrapUrl, { type: "module", name: "seedbook" });
  worker.postMessage(code);
  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message);
  };
  const ignored = { loading() {}, output() {} };
  const api = openChannel<WorkerApi, Partial<PageApi>>(worker, {
    ...ignored,
    ...services,
    unpacked: unpack,
    pack,
    died: die,
  });

  function close(reason: Error): void {
    worker.terminate();
    if (!api.$closed) api.$close(reason);
  }
  function die(detail: string): void {
    if (api.$closed) return;
    close(new Error(detail));
    onDeath(detail);
  }
  return { api, close, die };
}
