/** The footer's control that saves the whole site in the browser, and announces updates. */
import strings from "strings:offline";
import {
  CHECK,
  COMPLETE,
  type CopyReport,
  cacheName,
  OFFLINE_COPY_SAVED,
  TAKE_OVER,
} from "../../protocol/offline";
import { siteUrl } from "../../runtime/site-root";
import { h } from "../dom";
import { translator } from "../i18n";

const scope = siteUrl(".");
/** A browser may end a service worker without a word, also while it saves. */
const ASK_AGAIN_MS = 10_000;
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** Says "available" only when the service worker has just found every file in its cache. */
export async function offerOfflineCopy(place: HTMLElement): Promise<void> {
  const { serviceWorker } = navigator;
  const find = async () => {
    const found = await serviceWorker.getRegistration(scope);
    return found?.scope === scope ? found : undefined;
  };
  let registration = await find();
  let totalBytes: number | undefined = await fetch(siteUrl("offline.json"))
    .then(async (response) => (await response.json()).bytes)
    .catch(() => undefined);
  if (!registration && !totalBytes) return;
  let state: CopyReport["state"] | "unknown" = registration ? "unknown" : "removed";
  let hasCopy = Boolean(serviceWorker.controller);
  const channel = new BroadcastChannel(cacheName(scope));
  const t = translator(strings);
  const status = h("span", { role: "status" });
  const bar = h("progress", { hidden: true, "aria-label": t("offline.saving") });
  const amount = h("span");
  const button = h("button", { type: "button", class: "button" });
  place.replaceChildren(status, bar, amount, button);

  function show(text: string, label = "", action: (() => unknown) | null = null): void {
    if (status.textContent !== text) status.textContent = text;
    if (action) amount.textContent = "";
    bar.hidden = Boolean(action);
    Object.assign(button, { hidden: !action, textContent: label, onclick: action });
    place.hidden = false;
  }

  function draw(): void {
    const { active, waiting } = registration ?? {};
    place.classList.toggle("has-update", Boolean(active && waiting));
    if (active && waiting)
      show(t("offline.update"), t("offline.reload"), () => waiting.postMessage(TAKE_OVER));
    else if (state === "whole") show(t("offline.saved"), t("offline.remove"), remove);
    else if (state === "saving") show(t("offline.saving"));
    else if (state !== "unknown") {
      const label = t("offline.save", { size: megabytes(totalBytes ?? 0) });
      show(state === "removed" ? "" : t(`offline.${state}`), label, save);
    }
  }

  /** Follows the registration's workers, and asks the active one about its copy. */
  function follow(): void {
    const { installing, waiting, active } = registration ?? {};
    registration?.addEventListener("updatefound", follow);
    for (const worker of [installing, waiting, active])
      worker?.addEventListener("statechange", follow);
    if (active?.state === "activated") active.postMessage(CHECK);
    else if (installing || waiting || active) state = state === "whole" ? state : "saving";
    else if (state !== "failed") state = state === "saving" ? "failed" : "removed";
    draw();
  }

  async function refresh(): Promise<void> {
    registration = await find();
    follow();
  }

  async function save(): Promise<void> {
    state = "saving";
    draw();
    // Asks the browser not to clear the copy, or the student's work, when space runs short.
    void navigator.storage?.persist?.();
    registration = await serviceWorker.register(siteUrl("sw.js")).catch(() => undefined);
    registration?.active?.postMessage(COMPLETE);
    follow();
  }

  async function remove(): Promise<void> {
    await registration?.unregister();
    await caches.delete(cacheName(scope));
    const report: CopyReport = { state: "removed", totalBytes: totalBytes ?? 0 };
    channel.postMessage(report);
    await hear(report);
  }

  async function hear(report: CopyReport): Promise<void> {
    // An update is saved in silence, beside the copy in use.
    if (report.state === "saving" && registration?.active && registration.installing) return;
    ({ state, totalBytes } = report);
    if (state === "removed") hasCopy = false;
    if (state === "whole") hasCopy = Boolean(serviceWorker.controller);
    // The host may have moved on to a version that this service worker does not know.
    if (state === "failed") registration?.update().catch(() => {});
    if (state === "removed" || !registration) await refresh();
    draw();
    if (report.state !== "saving" || bar.hidden) return;
    bar.value = report.savedBytes / report.totalBytes;
    amount.textContent = t("offline.amount", {
      saved: megabytes(report.savedBytes),
      total: megabytes(report.totalBytes),
    });
  }

  channel.onmessage = ({ data }) => hear(data);
  serviceWorker.oncontrollerchange = () => {
    // The old version's files are gone, so every open page moves to the new one. Work is saved.
    if (hasCopy) location.reload();
    else dispatchEvent(new Event(OFFLINE_COPY_SAVED));
    hasCopy = true;
  };
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  setInterval(() => state === "saving" && registration && refresh(), ASK_AGAIN_MS);
  follow();
}
