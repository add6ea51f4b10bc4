// Shaders that name something twice at each level, so that writing it out doubles each time.

const levels = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i + 1)).join("\n");

const GLSL = "#version 450\nlayout(binding = 0) buffer B { int v[]; };\n";
const HLSL = "RWStructuredBuffer<int> v;\n";
const HLSL_MAIN = "[numthreads(1, 1, 1)] void main()";
const WGSL = "@group(0) @binding(0) var<storage, read_write> v: array<i32>;\n";
const WGSL_MAIN = "@compute @workgroup_size(1) fn main()";

const cStructs = (n: number) =>
  `struct S0 { int a; };\n${levels(n, (i) => `struct S${i} { S${i - 1} a; S${i - 1} b; };`)}\n`;
const wgslStructs = (n: number) =>
  `struct S0 { a: i32 }\n${levels(n, (i) => `struct S${i} { a: S${i - 1}, b: S${i - 1} }`)}\n`;
const leaf = (n: number) => ".a".repeat(n + 1);
const cCalls = (n: number) =>
  `int f0(int x) { return x + v[x]++; }\n${levels(n, (i) => `int f${i}(int x) { return f${i - 1}(f${i - 1}(x)); }`)}\n`;

export const DOUBLING: Record<string, Record<string, (n: number) => string>> = {
  glsl: {
    calls: (n) => `${GLSL}${cCalls(n)}void main() { v[0] = f${n}(v[1]); }`,
    "calls with pointers": (n) =>
      `${GLSL}shared int s[2];\nvoid f0(inout int x) { x++; }
      ${levels(n, (i) => `void f${i}(inout int x) { f${i - 1}(x); f${i - 1}(s[x]); }`)}
      void main() { f${n}(v[1]); }`,
    constants: (n) =>
      `${GLSL}${cStructs(n)}const S0 c0 = S0(1);
      ${levels(n, (i) => `const S${i} c${i} = S${i}(c${i - 1}, c${i - 1});`)}
      void main() { S${n} s = c${n}; if (v[1] > 0) s${leaf(n)} = 2; v[0] = s${leaf(n)}; }`,
    "local structs": (n) =>
      `${GLSL}${cStructs(n)}void main() { S${n} s; s${leaf(n)} = v[1]; S${n} t = s; v[0] = t${leaf(n)}; }`,
    "compared structs": (n) =>
      `${GLSL}${cStructs(n)}S${n} s, t; void main() { v[0] = int(s == t); }`,
    "copied buffers": (n) =>
      `${GLSL}${cStructs(n)}layout(binding = 1) uniform U { S${n} u; };
      layout(binding = 2) buffer C { S${n} c; }; void main() { c = u; }`,
    "shared structs": (n) =>
      `${GLSL}${cStructs(n)}shared S${n} s; void main() { v[0] = atomicAdd(s${leaf(n)}, 1); }`,
    "coherent structs": (n) =>
      `${GLSL}${cStructs(n)}layout(binding = 1) coherent buffer C { S${n} c; }; void main() { v[0] = c${leaf(n)}; }`,
    "specialization constants": (n) =>
      `${GLSL}layout(constant_id = 0) const int k0 = 1;
      ${levels(n, (i) => `const int k${i} = k${i - 1} | k${i - 1};`)}
      shared int s[k${n}]; void main() { int t[k${n} + 1]; t[v[1]] = s[v[2]]; v[0] = k${n} + t[v[3]]; }`,
    "specialized sizes": (n) =>
      `${GLSL}layout(constant_id = 0) const int k0 = 1;
      ${levels(n, (i) => `const int k${i} = k${i - 1} | k${i - 1};`)}
      shared int s[k${n}]; void main() { s[v[1]] = 1; v[0] = s[v[2]]; }`,
  },
  hlsl: {
    calls: (n) => `${HLSL}${cCalls(n)}${HLSL_MAIN} { v[0] = f${n}(v[1]); }`,
    "zeroed structs": (n) =>
      `${HLSL}${cStructs(n)}${HLSL_MAIN} { S${n} s = (S${n})0; s${leaf(n)} += v[1]; v[0] = s${leaf(n)}; }`,
    buffers: (n) =>
      `${HLSL}${cStructs(n)}RWStructuredBuffer<S${n}> c; ${HLSL_MAIN} { c[0] = c[1]; }`,
  },
  wgsl: {
    calls: (n) =>
      `${WGSL}fn f0(x: i32) -> i32 { v[x]++; return x; }
      ${levels(n, (i) => `fn f${i}(x: i32) -> i32 { return f${i - 1}(f${i - 1}(x)); }`)}
      ${WGSL_MAIN} { v[0] = f${n}(v[1]); }`,
    constants: (n) =>
      `${WGSL}${wgslStructs(n)}const c0 = S0(1);
      ${levels(n, (i) => `const c${i} = S${i}(c${i - 1}, c${i - 1});`)}
      ${WGSL_MAIN} { var s = c${n}; s${leaf(n)} += v[1]; v[0] = s${leaf(n)}; }`,
    "zeroed structs": (n) =>
      `${WGSL}${wgslStructs(n)}var<workgroup> w: S${n}; var<private> p: S${n};
      ${WGSL_MAIN} { var s = S${n}(); v[0] = s${leaf(n)} + w${leaf(n)} + p${leaf(n)}; }`,
    overrides: (n) =>
      `${WGSL}override k0 = 1;\n${levels(n, (i) => `override k${i} = k${i - 1} | k${i - 1};`)}
      var<workgroup> s: array<i32, k${n}>; ${WGSL_MAIN} { v[0] = k${n} + s[v[1]]; }`,
  },
};
