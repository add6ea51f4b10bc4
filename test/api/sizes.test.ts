// What a program gains from each import, after its own bundler and gzip.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { ROOT } from "../support/command.js";

const KILOBYTES = {
  'export * from "spirant/glsl-to-wgsl"': 150,
  'export * from "spirant"': 580,
  'export { disassemble } from "spirant"': 45,
  'export { writeBlock } from "spirant"': 5,
  'export * from "spirant/reflection"': 13,
};

for (const [contents, kilobytes] of Object.entries(KILOBYTES)) {
  test(`${contents} takes at most ${kilobytes} KB`, (t) => {
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir: ROOT },
      bundle: true,
      minify: true,
      format: "esm",
      write: false,
    });
    const { length } = gzipSync(outputFiles[0].contents, { level: 9 });
    t.diagnostic(`${length} bytes`);
    assert.ok(length <= kilobytes * 1000, `it has ${length} bytes`);
  });
}
