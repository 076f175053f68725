/**
 * The service worker behind "make available offline". `sw.js` lists the files and imports this.
 *
 * A new version is saved whole beside the old one, and used only once the old one's pages close.
 */
import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { cacheName, type SavingProgress, type SiteFile, TAKE_OVER } from "../protocol/offline";

// The project's type library is the page's, which lacks a service worker's globals.
declare const self: {
  siteFiles: SiteFile[];
  location: Location;
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: object): Promise<{ postMessage(message: SavingProgress): void }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: never) => void): void;
};

const sizes = new Map(
  self.siteFiles.map(({ url, bytes }) => [new URL(url, self.location.href).href, bytes]),
);
const progress = { savedBytes: 0, totalBytes: [...sizes.values()].reduce((a, b) => a + b) };

async function reportSaved({ request, event }: { request: Request; event: { type: string } }) {
  if (event.type !== "install") return;
  progress.savedBytes += sizes.get(request.url) ?? 0;
  for (const page of await self.clients.matchAll({ includeUncontrolled: true }))
    page.postMessage(progress);
}

const copy = new PrecacheController({
  cacheName: cacheName(self.registration.scope),
  plugins: [{ handlerDidRespond: reportSaved }],
});
copy.precache(self.siteFiles);
registerRoute(new PrecacheRoute(copy, { ignoreURLParametersMatching: [/./] }));

self.addEventListener("activate", () => void self.clients.claim());
self.addEventListener("message", ({ data }: MessageEvent) => {
  if (data === TAKE_OVER) void self.skipWaiting();
});
