import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { testRefusals } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";

const OPTIONS = { from: "glsl", to: "wgsl", stage: "fragment" } as const;
const HEAD =
  "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n";

/** The WGSL, which the front end must take back with no optional feature. */
function wgslOf(source: string, options = {}) {
  const result = compile(HEAD + source, { ...OPTIONS, ...options });
  compile(result.code, { from: "wgsl", to: "spirv", wgslFeatures: [] });
  return result;
}

test("the shape of the source survives", () => {
  const { code } = wgslOf(`const int STEPS = 4;
void main() { float sum = 0.0;
for (int i = 0; i < STEPS; i++) { if (uv.x > 1.0) sum += 1.0; else if (uv.y > 1.0) sum *= 2.0; }
color = vec4(sum); }`);
  assert.equal(
    code,
    `const STEPS: i32 = 4;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  var sum = 0.0;
  for (var i = 0; i < STEPS; i++) {
    if uv.x > 1.0 {
      sum += 1.0;
    } else if uv.y > 1.0 {
      sum *= 2.0;
    }
  }
  return vec4f(sum);
}
`,
  );
});

test("a combined sampler is split, and the reflection says where to", () => {
  const { reflection } = wgslOf(
    "layout(binding = 3) uniform sampler2D map; void main() { color = texture(map, uv); }",
  );
  assert.deepEqual(
    reflection.resources.map(({ name, binding, source }) => [name, binding, source.name]),
    [
      ["map", 3, "map"],
      ["map_sampler", 259, "map"],
    ],
  );
});

test("reserved words and the names of types are avoided", () => {
  const { code } = wgslOf(
    "void main() { float fn = uv.x, texture_2d = uv.y, texture_2d_x = 1.0; color = vec4(fn, texture_2d, texture_2d_x, 0); }",
  );
  assert.match(code, /vec4f\(fn_1, texture_2d_1, texture_2d_x, 0\.0\)/);
});

test("a derivative in a branch turns the uniformity rule off, and nothing else does", () => {
  assert.match(
    wgslOf("void main() { if (uv.x > 0.0) color.x = dFdx(uv.y); }").code,
    /diagnostic\(off, derivative_uniformity\)/,
  );
  assert.doesNotMatch(wgslOf("void main() { color.x = dFdx(uv.y); }").code, /diagnostic/);
});

test("a constructor with hundreds of operands reads each before a later one writes it", () => {
  const reads = Array.from({ length: 300 }, (_, i) => `a[${i % 2}]`);
  const source = `#version 450
layout(binding = 0) buffer B { int a[3]; };
int bump() { return a[0] += 10; }
void main() { int all[] = int[](${reads}, bump(), a[0]); a[1] = all[a[2]]; a[2] = all[301]; }`;
  const { code } = compile(source, { ...OPTIONS, stage: "compute" });
  assert.deepEqual(computed(code, { from: "wgsl" }, [1, 2, 0]), [11, 1, 11]);
});

test("minifying keeps the interface's names", () => {
  const { code } = wgslOf(
    "layout(binding = 0) uniform B { vec4 tint; } material; void main() { vec4 longName = material.tint * uv.x; color = longName * longName; }",
    { minify: true },
  );
  assert.match(code, /material\.tint/);
  assert.doesNotMatch(code, /longName|\n./);
});

test("an index keeps a type that can hold it", () => {
  const { code } = wgslOf(
    "layout(binding = 0) buffer B { vec4 list[]; }; void main() { color = list[4294967295u]; }",
  );
  assert.match(code, /list\[0xffffffffu\]/);
});

test("no constant index is out of range, however many are in the source", () => {
  const source =
    "layout(binding = 0) buffer B { vec4 list[2]; }; void main() { int i = 7; list[i][i] = 1.0; }";
  assert.match(wgslOf(source, { optimize: true }).code, /list\[index\]\[index_1\]/);
});

test("a zero array of a specialized size fixes that size", () => {
  const source = `#extension GL_EXT_null_initializer : require
layout(constant_id = 0) const int N = 2; void main() { float list[N] = {}; color.x = list[int(uv.x)]; }`;
  assert.equal(wgslOf(source, { optimize: true }).warnings[0].code, "fixed-specialization");
});

test("uniformity follows a local through branches, loops and calls", () => {
  const isOff = (body: string) =>
    /diagnostic/.test(
      wgslOf(`layout(binding = 0) uniform B { int n; }; void spoil(inout float x) { x = uv.x; }
void main() { float x = float(n); ${body} if (x > 0.0) color.x = dFdx(uv.y); }`).code,
    );
  assert.equal(isOff("if (n > 0) x = 1.0; else color.y = uv.x;"), false);
  assert.equal(isOff("x = uv.x; if (n > 0) x = 1.0; else x = 2.0;"), false);
  assert.equal(isOff("for (int i = 0; i < n; i++) { x = uv.x; x = 1.0; }"), false);
  assert.equal(isOff("if (uv.x > 0.0) x = 1.0;"), true);
  assert.equal(isOff("if (n > 0) spoil(x);"), true);
  assert.equal(isOff("for (int i = 0; i < n; i++) { x = uv.x; if (n > 1) break; x = 1.0; }"), true);
  assert.equal(isOff("float y = 0.0; for (int i = 0; i < n; i++) { x = y; y = uv.x; }"), true);
});

test("cases that fall into one another test each constant at most twice", () => {
  const source = `#version 450
layout(local_size_x = 1) in; layout(binding = 0) buffer B { int n[]; };
void main() { switch (n[0]) { case 11: n[1] += 1; case 12: n[1] += 2; case 13: n[1] += 4;
default: n[1] += 8; case 14: n[1] += 16; case 15: n[1] += 32; break; case 16: n[1] += 64; } }`;
  const { code } = compile(source, { ...OPTIONS, stage: "compute" });
  assert.equal(code.match(/== 11/g).length, 1);
  assert.deepEqual(
    [11, 12, 13, 99, 14, 15, 16].map(
      (n) => computed(code, { from: "wgsl", clampAccesses: false }, [n, 0])[1],
    ),
    [63, 62, 60, 56, 48, 32, 64],
  );
});

test("no local hides the constant that sizes an array", () => {
  const source = `layout(constant_id = 0) const int N = 3; float other[N];
void main() { color.y = other[1]; float list[N]; int N = int(uv.x); list[N] = 1.0; color.x = list[1]; }`;
  assert.match(wgslOf(source).code, /let N_1 = .*\s+var list: array<f32, N>/);
});

test("a gathered component that is specialized is fixed, with a warning", () => {
  const { code, warnings } =
    wgslOf(`layout(constant_id = 0) const int C = 1; layout(binding = 0) uniform sampler2D map;
void main() { color = textureGather(map, uv, C + 1); }`);
  assert.match(code, /textureGather\(2, /);
  assert.equal(warnings[0].code, "fixed-specialization");
});

test("a shared location is a whole vector, even if only its first part is read", () => {
  const { code } = wgslOf(
    "layout(location = 0, component = 2) in vec2 unread; void main() { color.xy = uv; }",
  );
  assert.match(code, /@location\(0\) location_0: vec4f/);
});

testRefusals(OPTIONS, [
  [
    `${HEAD}layout(binding = 0) uniform B { vec4 list[65536]; } b; //!\nvoid main() { color = b.list[1]; }`,
    /outside storage buffers/,
  ],
  [
    `${HEAD}void main() {\nfloat list[65536]; list[int(uv.x)] = 1.0; color.x = list[1]; //!\n}`,
    /at most 65535 elements/,
  ],
  [
    `${HEAD}layout(location = 1) in float many[300]; //!\nvoid main() { color.x = many[1]; }`,
    /this many inputs/,
  ],
  [
    `${HEAD}layout(location = 0, index = 1) out vec2 second; //!\nvoid main() { second = uv; }`,
    /dual-source/,
  ],
  [
    "#version 450\n#extension GL_KHR_shader_subgroup_vote : require\nvoid main() {\ngl_Position.x = float(subgroupAny(true)); //!\n}",
    /no subgroups in vertex/,
    { stage: "vertex" },
  ],
  [`${HEAD}void main() {\ncolor.x = float(double(uv.x) * 0.1lf); //!\n}`, /64-bit floats/],
  [
    "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {} //!",
    /no geometry stage/,
    { stage: "geometry" },
  ],
  [
    "#version 450\nlayout(binding = 0, r32f) uniform image2D i;\nvoid main() {\nimageStore(i, ivec2(0), vec4(1)); //!\n}",
    /no vertex shader write/,
    { stage: "vertex" },
  ],
  [
    "#version 450\nlayout(local_size_x = 4) in;\nvoid main() { for (uint i = 0; i < gl_LocalInvocationIndex; i++)\nbarrier(); //!\n}",
    /reach a barrier/,
    { stage: "compute" },
  ],
]);

test("a long chain of else ifs is cut for Chrome, and takes the same arm", () => {
  const arms = Array.from({ length: 200 }, (_, i) => `if (n[0] <= ${i}) n[1] += ${i + 1000};`);
  const source = `#version 450
layout(binding = 0) buffer B { int n[]; };
void main() { ${arms.join(" else ")} else n[1] += 1; }`;
  const { code, warnings } = compile(source, { ...OPTIONS, stage: "compute" });
  assert.deepEqual(warnings, []);
  assert.equal(code.match(/if isUnmatched/g).length, 2);
  for (const n of [0, 79, 80, 159, 160, 199, 200])
    assert.deepEqual(computed(code, { from: "wgsl", clampAccesses: false }, [n, 0]), [
      n,
      n < 200 ? n + 1000 : 1,
    ]);
});

test("ifs that are nested too deeply for Chrome are refused", () => {
  const nest = (depth: number) =>
    compile(`${HEAD}void main() { ${"if (uv.x < 1.0) ".repeat(depth)} color.x = 1.0; }`, OPTIONS);
  assert.deepEqual(nest(60).warnings, []);
  assert.throws(() => nest(70), /nested this deeply/);
});

test("an index that a condition guards is not evaluated without it", () => {
  const { code } = wgslOf(`const float SHADES[2] = float[](0.25, 0.5);
void main() { int i = int(uv.x); color.x = i < 2 ? SHADES[i] : 0.0; }`);
  assert.match(code, /if i < 2 \{\s+\w+ = SHADES\[i\];/);
});

test("a discard in a continuing block stays out of a for's header", () => {
  const source = `@fragment fn main(@location(0) x: f32) { var y = x;
    loop { if y > 4 { break; } y *= 2; if y < 1 { continue; } y += 1; continuing { discard; } } }`;
  const { code } = compile(source, { from: "wgsl", to: "wgsl" });
  assert.match(code, /continuing \{\s+discard;/);
});

test("an f16 is written so that either way of rounding gives it back", () => {
  const values = Array.from({ length: 0x7c00 / 7 }, (_, i) => {
    const [exponent, fraction] = [(7 * i) >> 10, (7 * i) & 1023];
    return exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  });
  const source = `enable f16; @group(0) @binding(0) var<storage, read_write> out: f16;
    @compute @workgroup_size(1) fn main() { ${values.map((x) => `out = ${x.toExponential(20)};`).join("")} }`;
  const { code } = compile(source, { from: "wgsl", to: "wgsl" });
  const written = [...code.matchAll(/out = (.*)h;/g)].map(([, text]) => Number(text));
  // Tint cuts a literal toward zero, and naga rounds it to the nearest.
  written.forEach((literal, i) => {
    const step = 2 ** (Math.max(Math.floor(Math.log2(values[i])), -14) - 10);
    assert.ok(literal >= values[i] && literal < values[i] + step / 2, `${values[i]} is ${literal}`);
  });
  assert.equal(written.length, values.length);
});

test("a quad is read at an id that is not constant", () => {
  const source = `cbuffer C { uint id; };
float2 main(float2 uv : UV) : SV_Target { return QuadReadLaneAt(uv, id); }`;
  const { code } = compile(source, { ...OPTIONS, from: "hlsl" });
  compile(code, { from: "wgsl", to: "spirv" });
  for (const id of [1, 2, 3]) {
    const read = `(\\w+) = quadBroadcast\\(uv, ${id}u\\)`;
    assert.match(code, new RegExp(`${read}[^]*, \\1, C.id == ${id}u`));
  }
});

test("the bits of a fresh ballot are counted as a sum of its votes", () => {
  const source = `uint2 main(float x : X) : SV_Target {
  return uint2(WaveActiveCountBits(x > 1), WavePrefixCountBits(x > 2)); }`;
  const { code } = compile(source, { ...OPTIONS, from: "hlsl" });
  compile(code, { from: "wgsl", to: "spirv" });
  assert.match(code, /subgroupAdd\(u32\(x > 1.0\)\)/);
  assert.match(code, /subgroupExclusiveAdd\(u32\(x > 2.0\)\)/);
});

test("origin_upper_left counts from the top of a canvas, and from a texture's last row", () => {
  const source = `#version 330
layout(origin_upper_left) in vec4 gl_FragCoord; in float v; out vec2 color;
void main() { color = vec2(gl_FragCoord.y, dFdy(v)); }`;
  const kept = (keepConventions) =>
    compile(source, { ...OPTIONS, dialect: "opengl", keepConventions }).code;
  assert.match(kept("canvas"), /vec2f\(frag_coord.y, -dpdy\(v\)\)/);
  assert.match(kept("texture"), /canvas.height - frag_coord.y[^]*vec2f\(fragCoord.y, dpdy\(v\)\)/);
});

test("halves that are widened as they leave a buffer of words need no bitcast, which naga lacks", () => {
  const source = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Block { f16vec4 four; float16_t one[2]; uint8_t bytes[4]; };
layout(binding = 0) buffer B { Block block; int at; int results[4]; };
void main() {
  vec4 wide = vec4(block.four);
  results = int[](int(wide.y), int(wide.w), int(float(block.one[at])), int(block.bytes[1]));
}`;
  const { code } = compile(source, { ...OPTIONS, stage: "compute" });
  assert.doesNotMatch(code, /bitcast<vec2h>/);
  // The halves are 1, 2, 3, 4, and 5, 6.
  const words = [0x40003c00, 0x44004200, 0x46004500, 0x0700, 1];
  assert.deepEqual(computed(code, { from: "wgsl" }, [...words, 0, 0, 0, 0]).slice(5), [2, 4, 6, 7]);
});
