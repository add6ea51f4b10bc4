import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { LANGUAGES, randomProgram } from "../programs/generator.js";
import { follow, ROUTES, seeds } from "../programs/routes.js";
import { runKernels } from "../support/metal.js";
import { seeded } from "../support/random.js";

const routes = Object.entries(ROUTES);
const MIN = -(2 ** 31);
const MAX = 2 ** 31 - 1;

const toMetal = (source, from, options = {}) =>
  compile(source, { from, to: "msl", stage: "compute", ...options }).code as string;

const bitsOf = (float: number) => new Int32Array(Float32Array.of(float).buffer)[0];

test("random programs give their results as Metal", () => {
  const cases = seeds(18).map((seed) => {
    const { source, input, expected } = randomProgram(seed);
    const language = LANGUAGES[seed % LANGUAGES.length];
    const [route, steps] = routes[(seed + Math.floor(seed / LANGUAGES.length)) % routes.length];
    const { code, from } = follow(source(language), language, steps);
    const options = { optimize: seed % 5 === 0, minify: seed % 4 === 0 };
    const label = `seed ${seed}, ${language} ${route}`;
    return { code: toMetal(code, from, options), buffers: [input], expected, label };
  });
  runKernels(cases).forEach((buffers, i) =>
    assert.deepEqual(buffers, [cases[i].expected], cases[i].label),
  );
});

const glsl = (body: string, declarations = "") => `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(binding = 0) buffer Data { int data[]; };
${declarations}
void main() { ${body} }`;

const wgsl = (body: string, declarations = "") => `
@group(0) @binding(0) var<storage, read_write> data: array<i32>;
${declarations}
@compute @workgroup_size(1) fn main() { ${body} }`;

const hlsl = (body: string) =>
  `RWStructuredBuffer<uint> data; [numthreads(1, 1, 1)] void main() { ${body} }`;

/** What is tested, the language, the source, and its buffer before and after. */
const PROGRAMS: [string, string, string, number[], number[]][] = [
  [
    "signed arithmetic wraps",
    "glsl",
    glsl("data[0] += 1; data[1] = -data[1]; data[2] *= 65536; data[3] <<= 31; data[4]--;"),
    [MAX, MIN, 65537, -1, MIN],
    [MIN, MIN, 65536, MIN, MAX],
  ],
  [
    "a counter wraps where its loop lets it",
    "glsl",
    glsl(
      "for (int i = data[0]; i <= data[0] && i > 0; i++) data[1]++; for (int i = data[0]; i > 0; i += 2) data[2]++;",
    ),
    [MAX, 0, 0],
    [MAX, 1, 1],
  ],
  [
    "a counter that the body changes has no known range",
    "glsl",
    glsl("for (int i = 0; i < 4; i++) { i = data[0]; data[1] = i + 1; break; }"),
    [MAX, 0],
    [MAX, MIN],
  ],
  [
    "narrow integers are not promoted",
    "glsl",
    glsl(
      "uint16_t a = uint16_t(data[0]); data[1] = int(a * a); data[2] = int(int8_t(data[2]) + int8_t(1));",
    ),
    [65535, 0, 127],
    [65535, 1, -128],
  ],
  [
    "an unused quotient of GLSL's does no harm",
    "glsl",
    glsl(
      "int q = data[0] / data[1]; uint r = uint(data[0]) % uint(data[1]); data[2] = data[1] == 0 ? 9 : q + int(r);",
    ),
    [5, 0, 0],
    [5, 0, 9],
  ],
  [
    "division has WGSL's results",
    "wgsl",
    wgsl(
      "let z = data[0]; data[1] /= z; data[2] %= z; data[3] /= z - 1; data[4] %= z + 4; data[5] = i32(u32(data[5]) / u32(z));",
    ),
    [0, 7, 7, MIN, -7, 3],
    [0, 7, 0, MIN, -3, 3],
  ],
  [
    "Direct3D divides by zero to all ones",
    "hlsl",
    hlsl("data[1] /= data[0]; data[2] %= data[0];"),
    [0, 7, 7],
    [0, -1, -1],
  ],
  [
    "Direct3D reads zeros past a buffer's end, and drops writes there",
    "hlsl",
    hlsl("data[1] = data[data[0]]; data[data[0]] = 5;"),
    [2 ** 28, 7],
    [2 ** 28, 0],
  ],
  [
    "WGSL's indices stay in range, and its memory starts as zeros",
    "wgsl",
    wgsl(
      "var a = array(1, 2, 3); data[1] = a[data[0]] + shared_[data[0]]; data[data[0]] = i32(arrayLength(&data));",
      "var<workgroup> shared_: array<i32, 2>;",
    ),
    [-1, 0, 0],
    [-1, 3, 3],
  ],
  [
    "WGSL's stores leave padding alone",
    "wgsl",
    `struct Item { a: i32, b: vec3i }
     @group(0) @binding(0) var<storage, read_write> item: Item;
     @compute @workgroup_size(1) fn main() { item = Item(1, vec3i(2, 3, 4)); }`,
    [7, 7, 7, 7, 7, 7, 7, 7],
    [1, 7, 7, 7, 2, 3, 4, 7],
  ],
  [
    "the bits of a number are found",
    "glsl",
    glsl(
      "data[0] = findLSB(data[0]); data[1] = findLSB(data[1]); data[2] = findMSB(data[2]); data[3] = findMSB(uint(data[3])); data[4] = findMSB(data[4]); data[5] = sign(data[5]);",
    ),
    [0, 40, -1, -1, -9, -70],
    [-1, 3, -1, 31, 3, -1],
  ],
  [
    "a compare-exchange is tried until it is decided, and a component can be atomic",
    "glsl",
    `#version 450
     layout(binding = 0) buffer Data { ivec4 v; };
     void main() { v.w = atomicCompSwap(v.x, 1, 5) + atomicCompSwap(v.y, 1, 5); atomicMin(v.z, -3); }`,
    [1, 2, 0, 0],
    [5, 2, -3, 3],
  ],
  [
    "globals reach the functions that use them, past locals of the same name",
    "glsl",
    glsl(
      "total = 3; middle(); data[0] = total + tile[1];",
      "int total; shared int tile[2]; void inner() { total *= 2; tile[1] = 10; } void middle() { int total = 1; total++; inner(); data[1] = total; }",
    ),
    [0, 0],
    [16, 2],
  ],
  [
    "one view of a buffer sees what another writes",
    "glsl",
    glsl(
      "floats[0] = 1.0; data[1] = data[0];",
      "layout(binding = 0) buffer Floats { float floats[]; };",
    ),
    [0, 0],
    [bitsOf(1), bitsOf(1)],
  ],
  [
    "coherent memory keeps its values",
    "glsl",
    `#version 450
     layout(binding = 0) coherent buffer Data { vec2 from; vec2 to; };
     void main() { to = from.yx; }`,
    [bitsOf(1.5), bitsOf(2), 0, 0],
    [bitsOf(1.5), bitsOf(2), bitsOf(2), bitsOf(1.5)],
  ],
  [
    "scans and clusters that Metal lacks take in just the active invocations",
    "glsl",
    glsl(
      `int x = data[0];
       data[0] = subgroupInclusiveMax(x); data[1] = subgroupExclusiveMax(x); data[2] = subgroupExclusiveOr(x);
       data[3] = subgroupClusteredAdd(x, 2); data[4] = subgroupClusteredAdd(x, 8); data[5] = subgroupInclusiveMin(x);`,
      "#extension GL_KHR_shader_subgroup_arithmetic : enable\n#extension GL_KHR_shader_subgroup_clustered : enable",
    ),
    [60, 0, 0, 0, 0, 0],
    [60, 50, 10 | 30 | 40 | 50, 110, 270, 10],
  ],
  [
    "a matrix that is stored by rows multiplies the same",
    "glsl",
    `#version 450
     layout(binding = 0, row_major) buffer Data { mat2 m; vec2 v; vec2 w; };
     void main() { w = v * m; v = m * v; }`,
    [1, 2, 3, 4, 10, 100, 0, 0].map(bitsOf),
    [1, 2, 3, 4, 210, 430, 310, 420].map(bitsOf),
  ],
];

test("programs compute what their sources define", async (context) => {
  const results = runKernels(
    PROGRAMS.map(([, from, source, before]) => ({
      code: toMetal(source, from),
      buffers: [before],
    })),
  );
  for (const [i, [name, , , , after]] of PROGRAMS.entries())
    await context.test(name, () => assert.deepEqual(results[i], [after]));
});

test("the runner notices an overflow", () => {
  const code = "using namespace metal; kernel void add(device int& x [[buffer(0)]]) { x++; }";
  assert.deepEqual(
    runKernels([
      { code, buffers: [[1]] },
      { code, buffers: [[MAX]] },
    ]),
    [[[2]], undefined],
  );
});

/** The byte offset of each float in a reflected type, in the order of its declaration. */
function offsetsIn(type, start = 0): number[] {
  const each = (count, offsets) => Array.from({ length: count }, (_, i) => offsets(i)).flat();
  if (type.kind === "struct")
    return type.members.flatMap((member) => offsetsIn(member.type, start + member.offset));
  if (type.kind === "array")
    return each(type.count, (i) => offsetsIn(type.element, start + i * type.stride));
  if (type.kind !== "matrix") return each(type.count ?? 1, (i) => start + 4 * i);
  const [columnStep, rowStep] = type.rowMajor ? [4, type.stride] : [type.stride, 4];
  return each(type.columns, (column) =>
    each(type.rows, (row) => start + column * columnStep + row * rowStep),
  );
}

/** A shader that copies a random struct from one layout to another. */
function randomCopy(seed: number) {
  const below = seeded(seed);
  const pick = (list: string[]) => list[below(list.length)];
  const members = (types: string[]) =>
    Array.from(
      { length: 2 + below(3) },
      (_, i) => `${pick(types)} m${i}${pick(["", "", "[2]", "[3]"])};`,
    ).join(" ");
  const basic = [
    "float",
    "float",
    "vec2",
    "vec3",
    "vec3",
    "vec4",
    "mat2",
    "mat3",
    "mat2x3",
    "mat3x2",
  ];
  const layout = () =>
    `${pick(["std140", "std430", "scalar"])}, ${pick(["row_major", "column_major"])}`;
  return `#version 450
    #extension GL_EXT_scalar_block_layout : enable
    struct Inner { ${members(basic)} };
    struct Outer { ${members([...basic, "Inner", "Inner", "Inner"])} };
    layout(binding = 0, ${layout()}) buffer From { float first; Outer item; float last; } from;
    layout(binding = 1, ${layout()}) buffer To { float first; Outer item; float last; } to;
    void main() { to.first = from.first; to.item = from.item; to.last = from.last; }`;
}

test("random buffers keep their bytes", () => {
  const cases = seeds(24).map((seed) => {
    const source = randomCopy(seed);
    const { resources } = compile(source, {
      from: "glsl",
      to: "spirv",
      stage: "compute",
    }).reflection;
    const [from, to] = resources.map(({ type }) => offsetsIn(type).map((offset) => offset / 4));
    const input = Array.from({ length: from.at(-1) + 4 }, (_, i) => bitsOf(i + 1));
    const blank = new Array(to.at(-1) + 4).fill(-1);
    const expected = [...blank];
    to.forEach((word, i) => (expected[word] = input[from[i]]));
    return { code: toMetal(source, "glsl"), buffers: [input, blank], expected, source };
  });
  runKernels(cases).forEach((buffers, i) =>
    assert.deepEqual(buffers?.[1], cases[i].expected, cases[i].source),
  );
});
