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

const downloads = new Map<string, Promise<Blob>>();
const arrivedBytes = new Map<string, number>();
const progress = new EventTarget();

export function download(asset: Asset, cache: RequestCache = "force-cache"): Promise<Blob> {
  let blob = downloads.get(asset.name);
  if (!blob) {
    blob = manifest.inScripts ? fromScript(asset) : fromNetwork(asset, cache);
    downloads.set(asset.name, blob);
    blob.catch(() => downloads.delete(asset.name));
  }
  return blob;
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
export async function unpack(asset: Asset): Promise<Uint8Array<ArrayBuffer>> {
  const gunzip = async (blob: Blob) => {
    const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  };
  const blob = await download(asset);
  return gunzip(blob).catch(async () => {
    downloads.delete(asset.name);
    return gunzip(await download(asset, "reload")).catch(() => {
      throw new AssetError("missing", asset);
    });
  });
}

function arrived(asset: Asset, bytes: number): void {
  arrivedBytes.set(asset.name, bytes);
  progress.dispatchEvent(new Event("progress"));
}

async function fromNetwork(asset: Asset, cache: RequestCache): Promise<Blob> {
  const url = runtimeUrl + asset.name;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  try {
    const reader = (await fetch(url, { cache })).body?.getReader();
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      chunks.push(chunk.value);
      bytes += chunk.value.length;
      arrived(asset, bytes);
    }
  } catch {
    throw new AssetError(bytes === 0 && (await lacksCorsHeader(url)) ? "cors" : "missing", asset);
  }
  if (bytes === asset.bytes) return new Blob(chunks);
  // An error page, or part of the file: the browser's cache may hold either.
  if (cache !== "reload") return fromNetwork(asset, "reload");
  throw new AssetError("missing", asset);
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
async function fromScript(asset: Asset): Promise<Blob> {
  const global = globalThis as { seedbookAssets?: Record<string, string> };
  global.seedbookAssets ??= {};
  await loadScript(`runtime/${asset.name}.js`).catch(() => {});
  const text = global.seedbookAssets[asset.name] ?? "";
  delete global.seedbookAssets[asset.name];
  const bytes = Uint8Array.fromBase64?.(text) ?? fromBinaryString(atob(text));
  if (bytes.length !== asset.bytes) throw new AssetError("missing", asset);
  arrived(asset, asset.bytes);
  return new Blob([bytes]);
}

function fromBinaryString(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
