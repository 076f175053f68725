// Usage: bundle.mjs OUT RUNTIME_MANIFEST. Each file in src/entries becomes a classic script.
import { join } from "node:path";
import { build } from "esbuild";
import { sharedOptions, siteFolder } from "./esbuild-options.mjs";

const [outdir, manifest] = process.argv.slice(2);

await build({
  ...sharedOptions,
  entryPoints: [join(siteFolder, "src/entries/*.ts")],
  outdir,
  format: "iife",
  minify: true,
  define: { RUNTIME_MANIFEST: JSON.stringify(manifest) },
});
await build({
  entryPoints: [join(siteFolder, "styles/pages/*.css")],
  outdir: join(outdir, "styles"),
  bundle: true,
  minify: true,
});
