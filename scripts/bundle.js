// Builds one bundle per entry point. `--readable` keeps names, for profiles and stack traces.
import { build } from "esbuild";
import { rmSync } from "node:fs";

const LIBRARY = {
  index: "src/api/index.ts",
};

const common = {
  bundle: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  minify: !process.argv.includes("--readable"),
  legalComments: "eof",
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
await build({ ...common, entryPoints: LIBRARY, platform: "neutral" });
