/**
 * The service worker behind "make available offline". `sw.js` lists the files and imports this.
 *
 * A new version is saved whole beside the old one, and used only once the old one's pages close.
 */
import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import {
  CHECK,
  COMPLETE,
  type CopyReport,
  cacheName,
  type SiteFile,
  TAKE_OVER,
} from "../protocol/offline";

// The project's type library is the page's, which lacks a service worker's globals.
declare const self: {
  siteFiles: SiteFile[];
  location: Location;
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: never) => void): void;
};
type Lasting = { type: string; waitUntil(work: Promise<unknown>): void };
type Step = { request: Request; event: Lasting };

const name = cacheName(self.registration.scope);
const pages = new BroadcastChannel(name);
const files = new Map(
  self.siteFiles.map((file) => [new URL(file.url, self.location.href).href, file]),
);
const bytesOf = (urls: Iterable<string>) =>
  [...urls].reduce((sum, url) => sum + (files.get(url)?.bytes ?? 0), 0);
const totalBytes = bytesOf(files.keys());
const saved = new Set<string>();
let completing: Promise<void> | null = null;

const report = (message: CopyReport) => pages.postMessage(message);

/** A disk can damage a saved file too. Without it, the file comes from the network. */
async function dropIfDamaged({ request, cachedResponse }: Step & { cachedResponse?: Response }) {
  const integrity = copy.getIntegrityForCacheKey(request.url);
  if (!cachedResponse || !integrity) return cachedResponse;
  const digest = await crypto.subtle.digest("SHA-256", await cachedResponse.clone().arrayBuffer());
  if (integrity === `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`)
    return cachedResponse;
  await (await caches.open(name)).delete(request);
  return undefined;
}

async function refuseOtherPage({ request, response, event }: Step & { response: Response }) {
  const mark = event.type === "install" && files.get(request.url)?.mark;
  if (mark && !(await response.clone().text()).includes(mark))
    throw new Error(`${request.url} is not this site's page`);
  return response;
}

/** A damaged file in the browser's own cache would otherwise fail every attempt to save. */
async function retryPastCache({ request, event }: Step): Promise<Response | undefined> {
  if (event.type !== "install" || request.cache === "reload") return undefined;
  return copy.strategy.handle({ request: new Request(request, { cache: "reload" }), event });
}

async function reportSaved({ request, event }: Step) {
  if (event.type !== "install") return;
  saved.add(request.url);
  report({ state: "saving", savedBytes: bytesOf(saved), totalBytes });
}

async function check(): Promise<void> {
  const held = (await caches.has(name)) ? await (await caches.open(name)).keys() : [];
  const keys = new Set(held.map(({ url }) => url));
  const isWhole = [...copy.getURLsToCacheKeys().values()].every((key) => keys.has(key));
  report({ state: isWhole ? "whole" : "partial", totalBytes });
}

/** A browser installs a service worker only once, also if it was removed a moment ago. */
async function complete(event: Lasting): Promise<void> {
  saved.clear();
  await copy
    .install({ type: "install", waitUntil: (work: Promise<unknown>) => event.waitUntil(work) })
    .then(check, () => report({ state: "failed", totalBytes }));
  completing = null;
}

const copy: PrecacheController = new PrecacheController({
  cacheName: name,
  plugins: [
    {
      cachedResponseWillBeUsed: dropIfDamaged,
      fetchDidSucceed: refuseOtherPage,
      handlerDidError: retryPastCache,
      handlerDidRespond: reportSaved,
    },
  ],
});
copy.precache(self.siteFiles);
// Open pages still come here after the copy is removed, and must not begin a new one.
registerRoute(
  new PrecacheRoute(copy, { ignoreURLParametersMatching: [/./] }).match,
  async (step) => ((await caches.has(name)) ? copy.strategy.handle(step) : fetch(step.request)),
);

self.addEventListener("activate", () => void self.clients.claim());
self.addEventListener("message", (event: MessageEvent & Lasting) => {
  if (event.data === TAKE_OVER) void self.skipWaiting();
  if (event.data === COMPLETE) completing ??= complete(event);
  if (event.data === COMPLETE || event.data === CHECK) event.waitUntil(completing ?? check());
});
