// Writes the declarations of what the entry points export, and of the types that those refer to.
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import { ENTRY_POINTS } from "./entry-points.js";

// Checking types is the job of `npm run typecheck`, and no public type needs Node's or a browser's.
const plugins = [dts({ compilerOptions: { noCheck: true, types: [], lib: ["lib.es2022.d.ts"] } })];
const bundle = await rollup({ input: ENTRY_POINTS, external: /^node:/, plugins });
await bundle.write({
  dir: "dist/types",
  chunkFileNames: "shared/[name].d.ts",
  hoistTransitiveImports: false,
  minifyInternalExports: false,
});
