import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const siteFolder = fileURLToPath(new URL("..", import.meta.url));
const locales = join(siteFolder, "locales");

const strings = {
  name: "strings",
  setup(bundler) {
    bundler.onResolve({ filter: /^strings:/ }, ({ path }) => ({
      path: path.slice("strings:".length),
      namespace: "strings",
    }));
    bundler.onLoad({ filter: /./, namespace: "strings" }, ({ path }) => {
      const entries = readdirSync(locales).map((language) => [
        language,
        JSON.parse(readFileSync(join(locales, language, `${path}.json`), "utf8")),
      ]);
      return { contents: JSON.stringify(Object.fromEntries(entries)), loader: "json" };
    });
  },
};

const styleText = {
  name: "style-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const result = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        write: false,
        loader: { ".woff2": "dataurl" },
      });
      return { contents: result.outputFiles[0].text, loader: "text" };
    });
  },
};

export const sharedOptions = { bundle: true, target: "es2022", plugins: [strings, styleText] };
