import { defineConfig } from "vite";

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
