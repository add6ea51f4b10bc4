import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "@jridgewell/sourcemap-codec";
import { compile, disassemble, mapCompilationInfo } from "../../src/api/index.js";
import { inputLanguageOf } from "../../src/cli/languages.js";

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

for (const to of ["wgsl", "glsl", "essl", "msl"] as const) {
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

/** Each instruction's text, with the file and the line from 1 that the map gives it. */
function traced({ code, sourceMap }) {
  const [segments] = decode(sourceMap.mappings);
  const lines = disassemble(code, { offsets: true, header: false }).trimEnd().split("\n");
  const offsets = lines.map((text) => Number(/0x[\da-f]+$/.exec(text)?.[0]));
  for (const [offset] of segments)
    assert.ok(offsets.includes(offset) || offset === code.byteLength);
  return lines.map((text, i) => {
    const [, file, line] = segments.findLast(([offset]) => offset <= offsets[i]) ?? [];
    return { text, place: file === undefined ? "" : `${sourceMap.sources[file]}:${line + 1}` };
  });
}

for (const options of [{}, { optimize: true }, { debug: "source" }, { strip: true }]) {
  test(`SPIR-V has a map by byte offset, with ${JSON.stringify(options)}`, () => {
    const all = traced(compile(source, { ...OPTIONS, to: "spirv", ...options }));
    const placeOf = (pattern: RegExp) => all.find(({ text }) => pattern.test(text)).place;
    assert.deepEqual(
      [/ Cos /, /OpCompositeConstruct/, /OpVariable .* Output/, /OpTypeFloat/, /OpLabel/].map(
        placeOf,
      ),
      ["wave.glsl:3", "main.frag:5", "main.frag:3", "", ""],
    );
  });
}

test("the map of SPIR-V agrees with its own OpLines, in every snapshot's shader", () => {
  const folder = new URL("../snapshots/shaders/", import.meta.url);
  let compared = 0;
  for (const fileName of readdirSync(folder).filter((name) => !name.endsWith(".spvasm"))) {
    for (const optimize of [false, true]) {
      const options = { from: inputLanguageOf(fileName), fileName, optimize, debug: true };
      const source = readFileSync(new URL(fileName, folder), "utf8");
      let line: string;
      for (const { text, place } of traced(
        compile(source, { ...options, to: "spirv", approximate: true }),
      )) {
        line = /OpLine \S+ (\d+)/.exec(text)?.[1] ?? line;
        if (!place || !/OpStore|OpExtInst|OpFunctionCall/.test(text)) continue;
        assert.equal(place, `${fileName}:${line}`, text);
        compared++;
      }
    }
  }
  assert.ok(compared > 100, `${compared}`);
});
