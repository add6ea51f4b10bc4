import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "@jridgewell/sourcemap-codec";
import { compile, mapCompilationInfo } from "../../src/api/index.js";

const source =
  '#version 450\n#include "wave.glsl"\nlayout(location = 0) out vec4 color;\nvoid main() {\n  color = vec4(wave(gl_FragCoord.x));\n}';
const include = () => ({
  fileName: "wave.glsl",
  source: "float wave(float x) {\n\n  return cos(x);\n}",
});
const OPTIONS = { from: "glsl", stage: "fragment", fileName: "main.frag", include } as const;

function placeOf(code: string, text: string) {
  const before = code.slice(0, code.indexOf(text)).split("\n");
  return { lineNum: before.length, linePos: before.at(-1).length + 1 };
}

for (const to of ["wgsl", "glsl", "essl"] as const) {
  for (const minify of [false, true]) {
    test(`${minify ? "minified " : ""}${to} maps into an included file`, () => {
      const { code, sourceMap } = compile(source, { ...OPTIONS, to, minify });
      const { lineNum, linePos } = placeOf(code, "cos(");
      const [, file, line, column] = decode(sourceMap.mappings)[lineNum - 1].find(
        ([at]) => at === linePos - 1,
      );
      assert.deepEqual([sourceMap.sources[file], line, column], ["wave.glsl", 2, 9]);
    });
  }
}

test("a browser's messages are mapped back", () => {
  const { code, sourceMap } = compile(source, { ...OPTIONS, to: "wgsl" });
  const messages = [{ type: "error", message: "no", length: 3, ...placeOf(code, "cos(") }];
  const [{ file, line, column }] = mapCompilationInfo({ messages }, sourceMap);
  assert.deepEqual([file, line, column], ["wave.glsl", 3, 10]);
});

test("a #line does not move a source map out of its text", () => {
  const source =
    "#version 450\nlayout(location = 0) out float c;\n#line 900\nvoid main() { c = sin(c); }";
  const { sourceMap } = compile(source, { ...OPTIONS, to: "wgsl" });
  const lines = decode(sourceMap.mappings).flatMap((row) => row.map(([, , line]) => line));
  assert.equal(Math.max(...lines), 3);
});
