import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, reflect } from "../../src/api/index.js";
import { follow, ROUTES, seeds } from "../programs/routes.js";
import { testRefusals } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";
import { valid } from "../support/spirv.js";
import { viewProgram } from "./view-programs.js";

const shader = (body: string, declarations = "", inputs = "") => `${declarations}
@group(0) @binding(0) var<storage, read_write> b: buffer<32>;
fn word(i: u32) -> u32 { return *bufferView<u32>(&b, 4 * i); }
fn put(i: u32, value: u32) { *bufferView<u32>(&b, 4 * i) = value; }
@compute @workgroup_size(1) fn main(${inputs}) { ${body}
}`;

const WORDS = [0, 1, 2, 3, 4, 5, 6, 7];

/** The expected words are the first ones, and the rest stay as they were. */
const CASES: [name: string, expected: number[], body: string, declarations?: string][] = [
  ["a view reinterprets the bits", [0, 0x3fc00000], "*bufferView<f32>(&b, 4) = 1.5;"],
  [
    "an offset is rounded down to the alignment",
    [3],
    "put(0, bufferView<vec2u>(&b, word(7) + 8).y);",
  ],
  [
    "a view outside its buffer stays inside",
    [9, 9],
    "*bufferView<vec2u>(&b, word(1) * 32) = vec2(9);",
  ],
  ["a negative offset stays inside", [9], "*bufferView<u32>(&b, -i32(word(4))) = 9;"],
  [
    "a swizzle writes only its components",
    [0, 1, 2, 3, 9, 5, 8],
    "bufferView<vec4u>(&b, 16).zx = vec2(8, 9);",
  ],
  [
    "an array without a size takes the rest of the buffer",
    [2, 5],
    "put(0, arrayLength(&bufferView<S>(&b, 8).tail)); put(1, arrayLength(bufferView<array<u32>>(&b, 3 * word(4))));",
    "struct S { head: u32, tail: array<vec2u> }",
  ],
  [
    "a size is rounded down to whole elements, and indices are clamped to them",
    [2, 1, 2, 3, 4, 9],
    "let v = bufferArrayView<array<vec2u>>(&b, 8, 3 * word(7)); put(0, arrayLength(v)); v[word(7)].y = 9;",
  ],
  [
    "a size that would wrap the end around is outside the buffer",
    [1],
    "put(0, arrayLength(bufferArrayView<array<u32>>(&b, 8, 0 - word(4))));",
  ],
  [
    "a pointer keeps the offset that it was made with",
    [0, 1, 9],
    "var at = 8; let p = bufferView<u32>(&b, at); at = 12; *p = 9;",
  ],
  [
    "the offset and then the size are computed, once each",
    [2, 2, 8],
    "let v = bufferArrayView<array<u32>>(&b, next(), next()); v[0]++; v[1] = n; put(0, arrayLength(v));",
    "var<private> n = 0u; fn next() -> u32 { n += 4; return n; }",
  ],
  [
    "a buffer is as small as the smallest parameter on the way",
    [32, 16, 8],
    "put(0, size(&b)); put(1, half(&b)); put(2, quarter(&b));",
    `fn size(p: ptr<storage, buffer, read_write>) -> u32 { let q = p; return bufferLength(q); }
     fn half(p: ptr<storage, buffer<16>, read_write>) -> u32 { return size(p); }
     fn quarter(p: ptr<storage, buffer<8>, read_write>) -> u32 { return bufferLength(p); }`,
  ],
  ["a length is no const-expression", [7], "put(0, word(7) / (bufferLength(&b) - 32));"],
];

for (const [name, expected, body, declarations] of CASES) {
  test(name, () => {
    const source = shader(body, declarations);
    for (const optimize of [false, true]) {
      const words = computed(source, { from: "wgsl", optimize }, WORDS);
      assert.deepEqual(words, [...expected, ...WORDS.slice(expected.length)]);
    }
  });
}

test("random views copy the right bytes", () => {
  const routes = Object.entries(ROUTES);
  for (const seed of seeds(45)) {
    const { source, input, expected } = viewProgram(seed, true);
    const [route, steps] = routes[seed % routes.length];
    const { code, from } = follow(source, "wgsl", steps);
    assert.deepEqual(computed(code, { from }, input), expected, `seed ${seed}, ${route}`);
  }
});

test("WGSL output needs no language feature", () => {
  const { code } = compile(viewProgram(1, false).source, { from: "wgsl", to: "wgsl" });
  assert.doesNotMatch(code, /requires|buffer/);
  valid(compile(code, { from: "wgsl", to: "spirv", wgslFeatures: [] }).code);
});

test("a buffer is reflected as its words, and is used once it is named", () => {
  const source = `@group(0) @binding(0) var<uniform> u: buffer<20>;
    @group(0) @binding(1) var<storage> s: buffer;
    @group(0) @binding(2) var<storage> idle: buffer<8>;
    @compute @workgroup_size(1) fn main() { _ = bufferLength(&u); let p = bufferView<f32>(&s, 0); }`;
  const described = reflect(source, { from: "wgsl" }).resources.map(({ kind, type, usedBy }) => {
    const { element, count } = type.members[0].type;
    return [kind, type.size, element.scalar, count, usedBy];
  });
  assert.deepEqual(described, [
    ["uniform-buffer", 20, "u32", 5, ["main"]],
    ["storage-buffer", 0, "u32", undefined, ["main"]],
    ["storage-buffer", 8, "u32", 2, []],
  ]);
});

const inMain = (line: string, declarations = "") =>
  shader(`${line} //!`, declarations, "@builtin(local_invocation_index) id: u32");
const outside = (line: string) => shader("", `${line} //!`);
const UNIFORM = "@group(0) @binding(1) var<uniform> u";
const BASE = { wgslFeatures: ["buffer_view"] };

testRefusals({ from: "wgsl", to: "spirv" }, [
  [outside("alias B = buffer;"), /needs the language feature 'buffer_view'/, { wgslFeatures: [] }],
  [outside("alias B = buffer<0>;"), /size must be positive/],
  [outside("alias B = buffer<6>;"), /multiple of 4, not 6/],
  [outside("enable f16; alias A = buffer<6>; alias B = buffer<7>;"), /multiple of 2, not 7/],
  [outside("alias B = buffer<4.0>;"), /size must be an integer/],
  [outside("alias B = array<buffer<4>, 2>;"), /an array cannot hold buffer<4>/],
  [outside("struct S { b: buffer<4> }"), /a struct cannot hold buffer<4>/],
  [outside("var<private> p: buffer<4>;"), /'private' cannot hold buffer<4>/],
  [outside("var<workgroup> w: buffer;"), /'workgroup' cannot hold buffer/],
  [outside(`${UNIFORM}: buffer;`), /'uniform' cannot hold buffer$/],
  [outside(`override n = 4; ${UNIFORM}: buffer<n>;`), /'uniform' cannot hold buffer<n>/],
  [
    "override n = 4; var<workgroup> w: buffer<n>; //!\n@compute @workgroup_size(1) fn main() { _ = &w; }",
    /not 6/,
    { specializations: { n: 6 } },
  ],
  [outside("fn f(b: buffer<4>) {}"), /a parameter cannot be buffer<4>/],
  [inMain("let copy = b;"), /buffer<32> cannot be loaded/],
  [inMain("_ = bufferView<bool>(&b, 0);"), /cannot be viewed as bool/],
  [inMain("_ = bufferView<array<atomic<u32>>>(&b, 0);"), /cannot be viewed as array<atomic/],
  [inMain("_ = bufferView<buffer<4>>(&b, 0);"), /cannot be viewed as buffer<4>/],
  [inMain("_ = bufferView(&b, 0);"), /takes 1 template argument/],
  [inMain("_ = bufferView<u32>(&b, 0.0);"), /no overload of 'bufferView'/],
  [inMain("bufferLength(&b);"), /must be used/],
  [inMain("_ = bufferView<mat4x4f>(&b, id);"), /needs 64 bytes/],
  [inMain("_ = bufferView<u32>(&b, -4);"), /offset -4 is negative/],
  [inMain("_ = bufferView<vec3f>(&b, 8);"), /offset 8 is not a multiple of 16/],
  [inMain("_ = bufferView<vec2u>(&b, 32);"), /ends at byte 40/],
  [inMain("_ = bufferArrayView<u32>(&b, 0, 4);"), /ends in an array without a size/],
  [inMain("_ = bufferArrayView<array<vec2u>>(&b, 0, 4);"), /size 4 is less than the 8 bytes/],
  [inMain("_ = bufferArrayView<array<vec2u>>(&b, 0, 12);"), /size 12 ends inside an element/],
  [inMain("_ = bufferArrayView<array<u32>>(&b, id, 36);"), /ends at byte 36/],
  [inMain("*bufferView<u32>(&u, 0) = 1;", `${UNIFORM}: buffer<16>;`), /'u', which is read-only/],
  [inMain("_ = bufferView<array<f32>>(&u, 0);", `${UNIFORM}: buffer<16>;`), /16 bytes apart/, BASE],
  [
    inMain("_ = bufferView<S>(&u, 4);", `struct S { x: f32 } ${UNIFORM}: buffer<32>;`),
    /offset 4 is not a multiple of 16/,
    BASE,
  ],
  [inMain("f(&b);", "fn f(p: ptr<storage, buffer<64>, read_write>) {}"), /must be ptr.*buffer<64>/],
  [inMain("f(&b);", "fn f(p: ptr<storage, buffer>) {}"), /must be ptr<storage, buffer, read>/],
  [
    inMain(
      "f(bufferView<u32>(&b, 0), bufferView<u32>(&b, 4));",
      "fn f(p: ptr<storage, u32, read_write>, q: ptr<storage, u32, read_write>) { *p = *q; }",
    ),
    /two arguments point into 'b'/,
  ],
  [
    inMain("if arrayLength(bufferArrayView<array<u32>>(&b, 0, id)) > 1 { workgroupBarrier(); }"),
    /uniform control flow/,
  ],
]);
