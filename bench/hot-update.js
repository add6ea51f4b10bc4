// Times a hot update in Vite's dev server: from a changed shader to its new module. The shader includes
// a library of functions, of which it calls one. The watcher's delay and the browser are left out.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import spirant from "spirant/vite";
import { createServer } from "vite";

const UPDATES = 30;

const library = (count) =>
  Array.from(
    { length: count },
    (_, i) =>
      `vec3 shade${i}(vec3 p) { return normalize(p * ${i + 1}.0 + sin(p.yzx)) * dot(p, p); }\n`,
  ).join("");

const shader = (edit) => `#version 450
#include "library.glsl"
layout(location = 0) out vec4 color;
void main() { color = vec4(shade0(gl_FragCoord.xyz), ${edit}.0); }`;

for (const count of [10, 1000, 10_000]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "spirant-")));
  const header = library(count);
  writeFileSync(join(root, "library.glsl"), header);
  const server = await createServer({
    root,
    logLevel: "error",
    plugins: [spirant()],
    server: { middlewareMode: true, ws: false, watch: null },
  });
  const { client } = server.environments;
  const times = [];
  for (let edit = 0; edit <= UPDATES; edit++) {
    writeFileSync(join(root, "a.frag"), shader(edit));
    const start = performance.now();
    client.moduleGraph.onFileChange(join(root, "a.frag"));
    const { code } = await client.transformRequest("/a.frag");
    times.push(performance.now() - start);
    if (!code.includes(`, ${edit}.0)`)) throw new Error("the module is out of date");
  }
  await server.close();
  rmSync(root, { recursive: true });
  const [first, ...later] = times;
  const median = later.sort((a, b) => a - b)[UPDATES / 2];
  const size = `${Math.round(header.length / 1000)} KB`;
  console.log(`${size} included: first ${first.toFixed(0)} ms, an update ${median.toFixed(1)} ms`);
}
