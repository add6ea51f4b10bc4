import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { ROOT } from "../support/command.js";

for (const [bundle, kilobytes] of Object.entries({ "glsl-to-wgsl": 150, index: 520 })) {
  test(`${bundle} is at most ${kilobytes} KB gzipped`, () => {
    const { length } = gzipSync(readFileSync(join(ROOT, `dist/${bundle}.js`)), { level: 9 });
    assert.ok(length <= kilobytes * 1000, `it has ${length} bytes`);
  });
}

test("a bundler drops the compilers from a program that only disassembles", () => {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export { disassemble } from "./dist/index.js";', resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const { length } = gzipSync(outputFiles[0].contents);
  assert.ok(length <= 45_000, `it has ${length} bytes`);
});
