/** Downloads the runtime's files once per page, for all of its workers. */
import type { Asset, Manifest } from "../protocol/image";
import { loadScript, siteUrl } from "./site-root";

declare const RUNTIME_MANIFEST: Manifest;
export const manifest = RUNTIME_MANIFEST;
export const runtimeUrl = siteUrl("runtime/");

export class AssetError extends Error {
  constructor(
    readonly reason: "missing" | "cors",
    asset: Asset,
  ) {
    super(runtimeUrl + asset.name);
  }
}

type Bytes = Uint8Array<ArrayBuffer>;

const downloads = new Map<string, Promise<Bytes>>();
const arrivedBytes = new Map<string, number>();
const progress = new EventTarget();

function download(asset: Asset, cache: RequestCache = "force-cache"): Promise<Bytes> {
  let bytes = downloads.get(asset.name);
  if (!bytes) {
    bytes = manifest.inScripts ? fromScript(asset) : fromNetwork(asset, cache);
    downloads.set(asset.name, bytes);
    bytes.catch(() => downloads.delete(asset.name));
  }
  return bytes;
}

/** A copy. Workers could share a blob, but WebKit cannot read one in a worker on file://. */
export async function packed(asset: Asset): Promise<Bytes> {
  return (await download(asset)).slice();
}

export async function downloadAll(
  assets: Asset[],
  report: (loaded: number, total: number) => void,
) {
  const sum = (size: (asset: Asset) => number) => assets.reduce((bytes, a) => bytes + size(a), 0);
  const listener = () =>
    report(
      sum(({ name }) => arrivedBytes.get(name) ?? 0),
      sum(({ bytes }) => bytes),
    );
  progress.addEventListener("progress", listener);
  try {
    await Promise.all(assets.map((asset) => download(asset)));
  } finally {
    progress.removeEventListener("progress", listener);
  }
}

/** gzip's checksum finds damage. A damaged copy may be the browser's, so it is fetched again. */
export async function unpack(asset: Asset): Promise<Bytes> {
  return gunzip(await download(asset)).catch(async () => {
    downloads.delete(asset.name);
    return gunzip(await download(asset, "reload")).catch(() => {
      throw new AssetError("missing", asset);
    });
  });
}

async function gunzip(packed: Bytes): Promise<Bytes> {
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  Promise.all([writer.write(packed), writer.close()]).catch(() => {}); // The reader fails too.
  const size = new DataView(packed.buffer).getUint32(packed.length - 4, true);
  return collect(readable, size);
}

/** Throws unless the stream has exactly this size. */
async function collect(
  stream: ReadableStream<Bytes>,
  size: number,
  report?: (bytes: number) => void,
) {
  const bytes = new Uint8Array(size);
  const reader = stream.getReader();
  let filled = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    bytes.set(chunk.value, filled);
    filled += chunk.value.length;
    report?.(filled);
  }
  if (filled < size) throw new RangeError("The stream ended early");
  return bytes;
}

function arrived(asset: Asset, bytes: number): void {
  arrivedBytes.set(asset.name, bytes);
  progress.dispatchEvent(new Event("progress"));
}

async function fromNetwork(asset: Asset, cache: RequestCache): Promise<Bytes> {
  const url = runtimeUrl + asset.name;
  const response = await fetch(url, { cache }).catch(async () => {
    throw new AssetError((await lacksCorsHeader(url)) ? "cors" : "missing", asset);
  });
  try {
    return await collect(response.body as ReadableStream, asset.bytes, (bytes) =>
      arrived(asset, bytes),
    );
  } catch {
    // An error page, or part of the file: the browser's cache may hold either.
    if (cache !== "reload") return fromNetwork(asset, "reload");
    throw new AssetError("missing", asset);
  }
}

/** A request that needs no permission still gets through when only the header is missing. */
async function lacksCorsHeader(url: string): Promise<boolean> {
  if (new URL(url).origin === self.origin) return false;
  return fetch(url, { method: "HEAD", mode: "no-cors" }).then(
    () => true,
    () => false,
  );
}

/** Each script adds its asset, as base64, to one global object. */
async function fromScript(asset: Asset): Promise<Bytes> {
  const global = globalThis as { seedbookAssets?: Record<string, string> };
  global.seedbookAssets ??= {};
  await loadScript(`runtime/${asset.name}.js`).catch(() => {});
  const text = global.seedbookAssets[asset.name] ?? "";
  delete global.seedbookAssets[asset.name];
  const bytes = Uint8Array.fromBase64?.(text) ?? fromBinaryString(atob(text));
  if (bytes.length !== asset.bytes) throw new AssetError("missing", asset);
  arrived(asset, asset.bytes);
  return bytes;
}

function fromBinaryString(text: string): Bytes {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
