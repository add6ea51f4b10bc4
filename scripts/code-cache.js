// Saves V8's bytecode for the bundles that Node loads, after a few compiles have made it generate
// the functions that most runs need. See load-cached.cjs.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runBundle } from "./load-cached.cjs";

const SHADERS = ["lit.frag", "skinned.vert", "particles.comp", "contours.webgl.frag"].map(
  (name) => `examples/${name}`,
);

async function saveCache(name, warmUp) {
  const filename = resolve(`dist/${name}.cjs`);
  const { script, exports } = runBundle(filename, createRequire(filename));
  // The cache marks what V8's baseline compiler has seen, and every start would compile all of it.
  setFlagsFromString("--no-sparkplug");
  for (const shader of SHADERS)
    for (const to of ["spirv", "wgsl"]) await warmUp(exports, shader, to);
  // A cache is taken only under the flags that it was saved with.
  setFlagsFromString("--sparkplug");
  writeFileSync(`${filename}.cache`, script.createCachedData());
}

function include(name, from) {
  const fileName = join(from, "..", name);
  return { fileName, source: readFileSync(fileName, "utf8") };
}

export async function saveCodeCaches() {
  await saveCache(
    "library",
    ({ compile }, fileName, to) =>
      compile(readFileSync(fileName, "utf8"), { from: "glsl", to, fileName, include }).reflection,
  );
  const folder = mkdtempSync(join(tmpdir(), "spirant-"));
  await saveCache("command", ({ main }, shader, to) =>
    main(["compile", shader, "--to", to, "-o", join(folder, "output")]),
  );
  rmSync(folder, { recursive: true });
}
