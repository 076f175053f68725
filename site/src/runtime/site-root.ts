/** The running bundle. Read at once: `currentScript` is null after the script ends. */
const bundle = new URL((document.currentScript as HTMLScriptElement | null)?.src || location.href);

export function siteUrl(path: string): string {
  return new URL(path, bundle).href;
}

/** Loads a classic script: unlike `fetch` and `import`, that also works from file://. */
export function loadScript(path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    // The query names the build, so that no cache supplies a script of an older one.
    script.src = siteUrl(path) + bundle.search;
    script.charset = "utf-8";
    script.onload = script.onerror = (event) => {
      script.remove();
      if ((event as Event).type === "load") resolve();
      else reject(new Error(script.src));
    };
    document.head.append(script);
  });
}
