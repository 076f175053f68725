/** The footer's control that saves the whole site in the browser, and announces updates. */
import strings from "strings:offline";
import {
  cacheName,
  OFFLINE_COPY_SAVED,
  type SavingProgress,
  TAKE_OVER,
} from "../../protocol/offline";
import { siteUrl } from "../../runtime/site-root";
import { h } from "../dom";
import { translator } from "../i18n";

const scope = siteUrl(".");
const megabytes = (bytes: number) => Math.round(bytes / 1e6);

export async function offerOfflineCopy(place: HTMLElement): Promise<void> {
  const { serviceWorker } = navigator;
  const found = await serviceWorker.getRegistration(scope);
  const size = await fetch(siteUrl("offline.json")).then(
    (response) => (response.ok ? response.json() : null),
    () => null,
  );
  const t = translator(strings);
  const status = h("span", { role: "status" });
  const bar = h("progress", { hidden: true, "aria-label": t("offline.saving") });
  const amount = h("span");
  const button = h("button", { type: "button", class: "button" });
  place.replaceChildren(status, bar, amount, button);

  function show(text: string, label = "", action: (() => unknown) | null = null): void {
    status.textContent = text;
    amount.textContent = "";
    bar.hidden = Boolean(action);
    Object.assign(button, { hidden: !action, textContent: label, onclick: action });
    place.hidden = false;
  }

  function offer(text = ""): void {
    show(text, t("offline.save", { size: megabytes(size?.bytes ?? 0) }), save);
  }

  async function save(): Promise<void> {
    show(t("offline.saving"));
    try {
      follow(await serviceWorker.register(siteUrl("sw.js")));
      // Asks the browser not to clear the copy, or the student's work, when space runs short.
      void navigator.storage?.persist?.();
    } catch {
      offer(t("offline.failed"));
    }
  }

  async function remove(registration: ServiceWorkerRegistration): Promise<void> {
    await registration.unregister();
    await caches.delete(cacheName(scope));
    offer();
  }

  function follow(registration: ServiceWorkerRegistration): void {
    const update = () => {
      const { installing, waiting, active } = registration;
      for (const worker of [installing, waiting, active])
        worker?.addEventListener("statechange", update);
      place.classList.toggle("has-update", Boolean(active && waiting));
      if (active && waiting)
        show(t("offline.update"), t("offline.reload"), () => waiting.postMessage(TAKE_OVER));
      else if (active?.state === "activated")
        show(t("offline.saved"), t("offline.remove"), () => remove(registration));
      else if (installing || waiting || active) show(t("offline.saving"));
      else offer(t("offline.failed"));
    };
    registration.addEventListener("updatefound", update);
    update();
  }

  serviceWorker.onmessage = ({ data }: MessageEvent<SavingProgress>) => {
    if (bar.hidden) return;
    bar.value = data.savedBytes / data.totalBytes;
    amount.textContent = t("offline.amount", {
      saved: megabytes(data.savedBytes),
      total: megabytes(data.totalBytes),
    });
  };
  let hasCopy = Boolean(serviceWorker.controller);
  serviceWorker.oncontrollerchange = () => {
    // The old version's files are gone, so every open page moves to the new one. Work is saved.
    if (hasCopy) location.reload();
    else dispatchEvent(new Event(OFFLINE_COPY_SAVED));
    hasCopy = true;
  };
  if (found?.scope === scope) follow(found);
  else if (size) offer();
}
