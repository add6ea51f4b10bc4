import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "../support/command.js";

for (const [bundle, kilobytes] of Object.entries({ "glsl-to-wgsl": 110, index: 400 })) {
  test(`${bundle} is at most ${kilobytes} KB gzipped`, () => {
    const { length } = gzipSync(readFileSync(join(ROOT, `dist/${bundle}.js`)), { level: 9 });
    assert.ok(length <= kilobytes * 1000, `it has ${length} bytes`);
  });
}
