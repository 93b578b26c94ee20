import { readdirSync } from "node:fs";
import { defineConfig } from "vite";

// A script that only one page needs lives in src/pages/NAME/, and is built as NAME.js.
const pages = readdirSync("src/pages").map((name): [string, string] => [name, `src/pages/${name}/main.ts`]);

export default defineConfig({
  base: "./",
  build: {
    outDir: "../webapp/static/dist",
    emptyOutDir: true,
    rolldownOptions: {
      checks: { eval: false }, // htmx has one, which the site switches off
      input: {
        site: "src/site/main.ts",
        editor: "src/editor/main.ts",
        charts: "src/charts/main.ts",
        ...Object.fromEntries(pages),
        style: "styles/main.css",
      },
      // Templates name the entries; what they import is named by content and cached for good.
      output: {
        entryFileNames: "[name].js",
        chunkFileNames: "hashed/[name]-[hash].js",
        assetFileNames: ({ names }) =>
          names[0]?.endsWith(".css") ? "[name][extname]" : "hashed/[name]-[hash][extname]",
      },
    },
  },
});
