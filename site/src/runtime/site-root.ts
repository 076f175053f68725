import { pastCaches, verified } from "../protocol/downloads";

/** The running bundle. Read at once: `currentScript` is null after the script ends. */
const bundle = new URL((document.currentScript as HTMLScriptElement | null)?.src || location.href);

export function siteUrl(path: string): string {
  return new URL(path, bundle).href;
}

/** Loads a classic script: unlike `fetch` and `import`, that also works from file://. */
export function loadScript(path: string, again = false): Promise<void> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    // The query names the build, so that no cache supplies a script of an older one.
    const url = siteUrl(path) + bundle.search;
    script.src = again ? pastCaches(url) : url;
    script.charset = "utf-8";
    script.onload = script.onerror = (event) => {
      script.remove();
      if ((event as Event).type === "load") resolve();
      else reject(new Error(script.src));
    };
    document.head.append(script);
  });
}

/** Loads a script for what it leaves behind. If `take` throws, a cache may hold a bad copy. */
export function takeFromScript<T>(path: string, take: () => T): Promise<T> {
  return loadScript(path)
    .then(take)
    .catch(() => loadScript(path, true).then(take));
}

type Carriers = "seedbookAssets" | "seedbookFiles";

/** Loads a script that adds one file, as base64, to a global object. */
export function fileFromScript(path: string, carrier: Carriers, name: string, checksum: number) {
  const global = globalThis as { [key in Carriers]?: Record<string, string> };
  const files = global[carrier] ?? {};
  global[carrier] = files;
  return takeFromScript(path, () => {
    const text = files[name] ?? "";
    delete files[name];
    return verified(Uint8Array.fromBase64?.(text) ?? fromBinaryString(atob(text)), checksum);
  });
}

function fromBinaryString(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
