// Bundles the extension, and puts the server and the schema of the last build beside it.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { licenseNotices } from "../../scripts/licenses.js";

const { output } = await build({
  input: "extension.ts",
  platform: "node",
  external: ["vscode"],
  output: { file: "dist/extension.cjs", format: "cjs", minify: true },
});
for (const name of ["lsp.cjs", "schema.json"]) copyFileSync(`../../dist/${name}`, `dist/${name}`);
const notices = ["../../LICENSE", "../../dist/LICENSES.txt"].map((path) =>
  readFileSync(path, "utf8"),
);
writeFileSync("dist/LICENSES.txt", [...notices, licenseNotices(output[0].moduleIds)].join("\n\n"));
