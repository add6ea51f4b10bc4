// How the time and the memory of each route grow when a shader is ten times larger in one way.
// A ratio near 10 is linear, and one near 100 is quadratic.
import { compile } from "spirant";

const SMALL = 150;
const ROUNDS = 5;

const list = (count, item, separator = "\n") =>
  Array.from({ length: count }, (_, i) => item(i)).join(separator);

/** Each gives declarations and a body, in a C-like spelling that `SPELLINGS` adapts. */
const DIMENSIONS = {
  functions: (n, s) => [
    list(n, (i) => s.function(`f${i}`, `return x * ${i + 2} + a[1];`)),
    list(n, (i) => `a[0] += f${i}(a[2]);`),
  ],
  statements: (n) => ["", list(n, (i) => `if (a[1] > ${i}) { a[0] += a[${i % 4}] * 3; }`)],
  locals: (n, s) => [
    "",
    list(n, (i) => `${s.local} v${i} = a[1] + ${i}; if (a[2] > ${i}) { v${i} += 1; }`) +
      list(n, (i) => `a[0] += v${i};`),
  ],
  members: (n, s) => [
    s.struct(list(n, (i) => s.member(`m${i}`))),
    s.structLocal + list(n, (i) => `s.m${i} = a[1] + ${i};`) + list(n, (i) => `a[0] += s.m${i};`),
  ],
  elements: (n, s) => [
    "",
    `${s.array(
      n,
      list(n, (i) => `a[1] + ${i}`, ", "),
    )} a[0] = t[a[2]];`,
  ],
  cases: (n, s) => [
    "",
    `switch (a[1]) { ${list(n, (i) => `case ${i}: { a[0] += ${i}; ${s.break} }`)} default: { ${s.break} } }`,
  ],
  terms: (n) => ["", `a[0] = ${list(n, (i) => `a[${i % 4}]`, " + ")};`],
  macros: (n, s) =>
    s.hasMacros && [
      list(n, (i) => `#define M${i}(x) (x + ${i})`),
      list(n, (i) => `a[0] += M${i}(a[1]);`),
    ],
};

const C = {
  function: (name, body) => `int ${name}(int x) { ${body} }`,
  local: "int",
  struct: (members) => `struct S { ${members} };`,
  member: (name) => `int ${name};`,
  structLocal: "S s;",
  array: (count, items) => `int t[${count}] = { ${items} };`,
  break: "break;",
  hasMacros: true,
};

const SPELLINGS = {
  glsl: {
    ...C,
    head: "#version 450\nlayout(binding = 0) buffer B { int a[4]; };",
    main: "void main()",
  },
  hlsl: { ...C, head: "RWStructuredBuffer<int> a;", main: "[numthreads(1, 1, 1)] void main()" },
  wgsl: {
    head: "@group(0) @binding(0) var<storage, read_write> a: array<i32, 4>;",
    main: "@compute @workgroup_size(1) fn main()",
    function: (name, body) => `fn ${name}(x: i32) -> i32 { ${body} }`,
    local: "var",
    struct: (members) => `struct S { ${members} }`,
    member: (name) => `${name}: i32,`,
    structLocal: "var s: S;",
    array: (_, items) => `var t = array(${items});`,
    break: "",
  },
};

function inputOf(from, dimension, count) {
  if (from === "spirv")
    return compile(inputOf("glsl", dimension, count), {
      from: "glsl",
      to: "spirv",
      stage: "compute",
    }).code;
  const spelling = SPELLINGS[from];
  const parts = dimension(count, spelling);
  return parts && `${spelling.head}\n${parts[0]}\n${spelling.main} { ${parts[1]} }`;
}

/** The least milliseconds, and the bytes allocated. The young generation is large enough to hold them. */
function measure(input, options) {
  let time = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    compile(input, options);
    time = Math.min(time, performance.now() - start);
  }
  globalThis.gc();
  const before = process.memoryUsage().heapUsed;
  compile(input, options);
  return [time, process.memoryUsage().heapUsed - before];
}

const row = (label, cells) =>
  console.log(label.padEnd(20) + cells.map((cell) => cell.padStart(12)).join(""));

row("Time/memory ratio", Object.keys(DIMENSIONS));
for (const from of ["glsl", "hlsl", "wgsl", "spirv"]) {
  for (const [to, optimize] of [["spirv"], ["spirv", true], ["wgsl"], ["glsl"]]) {
    const cells = Object.values(DIMENSIONS).map((dimension) => {
      const inputs = [10 * SMALL, SMALL].map((count) => inputOf(from, dimension, count));
      if (!inputs[0]) return "";
      const [large, small] = inputs.map((input) =>
        measure(input, { from, to, optimize, stage: "compute" }),
      );
      return large.map((figure, i) => Math.round(figure / small[i])).join("/");
    });
    row(`${from} to ${to}${optimize ? " -O" : ""}`, cells);
  }
}
