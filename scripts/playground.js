// Builds the playground into dist/playground, a folder that any static host can serve.
import { build } from "esbuild";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { licenseNotices } from "./licenses.js";

function exampleFiles() {
  const entries = readdirSync("examples", { recursive: true })
    .filter((name) => statSync(join("examples", name)).isFile())
    // A folder with a page of its own is an application.
    .filter((name) => !existsSync(join("examples", dirname(name), "index.html")))
    .sort()
    .map((name) => [name.replaceAll("\\", "/"), readFileSync(join("examples", name), "utf8")]);
  // An editor holds only \n, and a checkout on Windows may not.
  return Object.fromEntries(entries.map(([name, text]) => [name, text.replaceAll("\r\n", "\n")]));
}

const examples = {
  name: "examples",
  setup(build) {
    build.onResolve({ filter: /^examples:files$/ }, ({ path }) => ({
      path,
      namespace: "examples",
    }));
    build.onLoad({ filter: /./, namespace: "examples" }, () => ({
      contents: JSON.stringify(exampleFiles()),
      loader: "json",
    }));
  },
};

const { metafile } = await build({
  entryPoints: ["playground/index.html", "playground/style.css", "playground/main.ts"],
  outdir: "dist/playground",
  loader: { ".html": "copy" },
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  logLevel: "warning",
  plugins: [examples],
});
writeFileSync("dist/playground/LICENSES.txt", licenseNotices(Object.keys(metafile.inputs)));
