// Files as people save them, names that JavaScript has a meaning for, and one compile inside another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { examples } from "./mutations.js";

const HABITS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark": (text) => `\ufeff${text}`,
  tabs: (text) => text.replace(/^ +/gm, "\t"),
  "no final newline": (text) => text.trimEnd(),
  "accents in a comment": (text, from) => `${text}${from === "spirv" ? ";" : "//"} déjà vu, 影\n`,
};

for (const [name, habit] of Object.entries(HABITS)) {
  test(`${name} changes nothing`, () => {
    for (const { input, options } of examples()) {
      const [clean, saved] = [input, habit(input, options.from)].map(
        (text) => compile(text, { ...options, to: "spirv" }).code,
      );
      assert.deepEqual(saved, clean, options.fileName);
    }
  });
}

const NAMED = {
  glsl: (n) =>
    `#version 450\nlayout(binding = 0) uniform B { float ${n}; } b; layout(location = 0) out float o; float f(float ${n}) { return ${n}; }\nvoid main() { o = f(b.${n}); }`,
  hlsl: (n) =>
    `cbuffer B { float ${n}; }; float f(float ${n}) { return ${n}; } [${n}] float main(float x : ${n}) : SV_Target { return f(${n}); }`,
  wgsl: (n) =>
    `struct B { ${n}: f32 } @group(0) @binding(0) var<uniform> b: B; fn ${n}() -> f32 { return b.${n}; } @fragment fn main() -> @location(0) f32 { return ${n}(); }`,
};

for (const [from, source] of Object.entries(NAMED)) {
  test(`what every object inherits is an ordinary name in ${from}`, () => {
    // WGSL reserves names that start with two underscores.
    for (const name of [
      "constructor",
      "toString",
      "hasOwnProperty",
      ...(from === "wgsl" ? [] : ["__proto__"]),
    ]) {
      for (const to of ["spirv", "wgsl", "glsl", "essl", "msl"]) {
        const { reflection } = compile(source(name), { from, to, stage: "fragment" });
        assert.equal(reflection.resources[0].type.members[0].name, name);
      }
    }
  });
}

test("an include callback may compile, and no compile affects the next", () => {
  const all = examples();
  const run = ({ input, options }, include = options.include) =>
    compile(input, { ...options, include, to: "spirv" }).code;
  const expected = all.map((each) => run(each));
  const nested = all.map((outer) =>
    run(outer, (...args) => {
      assert.deepEqual(
        all.map((each) => run(each)),
        expected,
      );
      return outer.options.include(...args);
    }),
  );
  assert.deepEqual(nested, expected);
});

test("a module that is refused while it is written leaves nothing in the next", () => {
  const options = { from: "glsl", to: "spirv", stage: "fragment" } as const;
  const shader = (type: string) =>
    `#version 450\nlayout(location = 0) out vec4 color;\nuniform ${type} map;\nvoid main() {}`;
  const expected = compile(shader("sampler2D"), options).code;
  assert.throws(() => compile(shader("sampler2DRect"), options), /no rectangle textures/);
  assert.deepEqual(compile(shader("sampler2D"), options).code, expected);
});

test("an include callback may give null for a file that it lacks", () => {
  const options = { from: "glsl", to: "spirv", stage: "vertex", include: () => null } as const;
  assert.throws(() => compile('#include "a.glsl"', options), /cannot find the included file/);
});
