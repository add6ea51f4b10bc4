// Programs that are drawn with both WebGL 2 and WebGPU.

/** Every uniform of any program, by name. */
export const VALUES = {
  gain: 0.75,
  count: 3,
  mirrored: true,
  tint: [0.9, 0.5, 0.2],
  weights: [0.1, 0.5, 0.3, 0.2],
  turn: [0.8, 0.6, -0.6, 0.8],
  mixer: [0.2, 0.7, 0.1, 0.6, 0.1, 0.3, 0.1, 0.2, 0.7],
  spots: [
    { at: [0.2, 0.3], color: [1, 0, 0.3] },
    { at: [0.8, 0.6], color: [0, 0.7, 1] },
  ],
};

const essl1 = (declarations: string, body: string) => ({
  vertex:
    "attribute vec3 position; attribute vec2 coord; varying vec2 uv; void main() { uv = coord; gl_Position = vec4(position, 1.0); }",
  fragment: `precision highp float; varying vec2 uv; ${declarations}\nvoid main() { ${body} }`,
});

const essl3 = (declarations: string, body: string) => ({
  vertex:
    "#version 300 es\nin vec3 position; in vec2 coord; out vec2 uv; flat out int face; void main() { uv = coord; face = gl_VertexID / 3; gl_Position = vec4(position, 1.0); }",
  fragment: `#version 300 es\nprecision highp float; in vec2 uv; flat in int face; out vec4 color; ${declarations}\nvoid main() { ${body} }`,
});

const MANY_VARYINGS =
  "varying vec2 near[10], far[10]; varying vec3 tone; varying float shade, unread;";

export const WEBGL_PROGRAMS = {
  "varyings and the depth test": essl1("", "gl_FragColor = vec4(uv, gl_FragCoord.z, 1.0);"),
  "more varyings than WebGPU has locations": {
    vertex: `attribute vec3 position; attribute vec2 coord; ${MANY_VARYINGS}
      void main() {
        for (int i = 0; i < 10; i++) { near[i] = coord * float(i); far[i] = 1.0 - near[i].yx; }
        tone = vec3(coord, 0.5); shade = coord.y; unread = 9.0; gl_Position = vec4(position, 1.0);
      }`,
    fragment: `precision highp float; ${MANY_VARYINGS}
      void main() { gl_FragColor = vec4(near[9].x / 9.0, far[1].x, tone.z * shade, 1.0); }`,
  },
  "a filtered texture": essl1("uniform sampler2D map;", "gl_FragColor = texture2D(map, uv * 1.5);"),
  "samplers in structs and parameters": essl1(
    "struct Layer { sampler2D map; }; uniform Layer layers[2]; vec4 look(sampler2D map, vec2 at) { return texture2D(map, at); }",
    "gl_FragColor = 0.5 * (look(layers[0].map, uv) + look(layers[1].map, uv.yx));",
  ),
  "loose uniforms of every kind": essl1(
    "uniform bool mirrored; uniform int count; uniform mat2 turn; uniform mat3 mixer; uniform vec3 tint; uniform float weights[4];",
    "vec2 p = turn * (mirrored ? uv.yx : uv); gl_FragColor = vec4(mixer * vec3(p, weights[1]) * tint, float(count) / 4.0);",
  ),
  "discard and mod": essl1(
    "",
    "if (mod(gl_FragCoord.x - 40.0, 7.0) < 2.0) discard; gl_FragColor = vec4(uv, 0.5, 1.0);",
  ),
  "gl_FragCoord and gl_FrontFacing": essl1(
    "",
    "gl_FragColor = vec4(gl_FragCoord.xy / 64.0, gl_FrontFacing, 1.0);",
  ),
  derivatives: essl3(
    "",
    "float h = uv.x * uv.y; color = vec4(dFdx(uv.x) * 20.0 + 0.4, dFdy(uv.y) * 20.0 + 0.4, h, fwidth(uv.x + uv.y) * 10.0);",
  ),
  "a std140 block with arrays": essl3(
    "struct Spot { vec2 at; vec3 color; }; layout(std140) uniform Block { float weights[4]; mat2 turn; Spot spots[2]; };",
    "color = vec4(0, 0, 0, 1); for (int i = 0; i < 2; i++) color.rgb += spots[i].color * weights[i + face + 1] * length(turn * uv - spots[i].at);",
  ),
  "levels, sizes and texels": essl3(
    "uniform sampler2D map;",
    "color = face == 0 ? textureLod(map, uv, 1.5) : texelFetch(map, ivec2(gl_FragCoord.xy) % textureSize(map, 1), 1);",
  ),
  "fragment depth": essl3("", "gl_FragDepth = face == 0 ? 0.5 : uv.y; color = vec4(face, uv, 1);"),
  "switches and integer arithmetic": essl3(
    "",
    "uvec2 p = uvec2(gl_FragCoord.xy); uint n = (p.x * 73u ^ p.y * 151u) & 255u; switch (n % 3u) { case 0u: n >>= 1; case 1u: n += 9u; break; default: n = 255u - n; } color = vec4(n, p, 255) / 255.0;",
  ),
  "inverse and out parameters": essl3(
    "uniform mat3 mixer; void split(float x, out float whole, inout float part) { part += modf(x, whole); }",
    "vec3 v = inverse(mixer) * vec3(uv, 0.5); split(gl_FragCoord.x / 8.0, v.z, v.x); color = vec4(v / 8.0 + 0.2, 1);",
  ),
};

const wgsl = (declarations: string, body: string, result = "@location(0) vec4f") => `
struct Varyings { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(3) @interpolate(flat) face: u32 }
@vertex fn place(@location(0) position: vec3f, @location(1) coord: vec2f, @builtin(vertex_index) index: u32) -> Varyings {
  return Varyings(vec4f(position, 1), coord, index / 3);
}
${declarations}
@fragment fn shade(in: Varyings) -> ${result} { let uv = in.uv; let cell = vec2u(in.at.xy); ${body} }`;

const MAP =
  "@group(0) @binding(0) var map: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;";
const block = (members: string) =>
  `struct Block { ${members} } @group(0) @binding(2) var<uniform> u: Block;`;

export const WEBGPU_PROGRAMS = {
  "varyings and the depth test": wgsl("", "return vec4f(uv, in.at.z, f32(in.face));"),
  "a texture passed to a function": wgsl(
    `${MAP} fn look(t: texture_2d<f32>, s: sampler, at: vec2f) -> vec4f { return textureSample(t, s, at); }`,
    "return look(map, linear, uv * 1.5);",
  ),
  "levels, sizes and texels": wgsl(
    MAP,
    "return select(textureSampleLevel(map, linear, uv, 1.5), textureLoad(map, cell % textureDimensions(map, 1), 1), in.face == 1);",
  ),
  "a gather": wgsl(MAP, "return textureGather(2, map, linear, in.at.xy / 40.0 + 0.01);"),
  "a uniform block with structs": wgsl(
    `struct Spot { at: vec2f, color: vec3f } ${block("gain: f32, mixer: mat3x3f, spots: array<Spot, 2>")}`,
    "let spot = u.spots[in.face]; return vec4f(u.mixer * spot.color * distance(uv, spot.at), u.gain);",
  ),
  "a uniform block that std140 cannot say": wgsl(
    block("gain: f32, turn: mat2x2f, @align(32) tint: vec3f"),
    "return vec4f(u.tint * (u.turn * uv).x, u.turn[in.face].y + u.gain);",
  ),
  "derivatives after a discard": wgsl(
    "",
    "if cell.x % 5 == 0 { discard; } return vec4f(dpdxFine(uv.x) * 20 + 0.4, dpdy(uv.y) * 20 + 0.4, uv);",
  ),
  "bit counts and fields": wgsl(
    "",
    "let n = cell.x * 2654435761u + cell.y; let v = vec3u(countOneBits(n) + countOneBits(cell).y, firstLeadingBit(n >> cell.y) + firstTrailingBit(n | 256), insertBits(extractBits(n, 9, 5), reverseBits(n), 1, 2)); return vec4f(vec3f(v & vec3u(63)) / 63, f32(firstLeadingBit(-i32(cell.x)) + 1) / 8);",
  ),
  "packing, frexp and ldexp": wgsl(
    "",
    "let parts = frexp(in.at.x); let color = unpack4x8unorm(pack4x8unorm(vec4f(uv, parts.fract, 1))); return color * ldexp(0.25, parts.exp % 3) + 0.1 * unpack4x8snorm(pack4x8snorm(vec4f(-uv, uv)));",
  ),
  "arrays of arrays, and pointers": wgsl(
    "fn bump(p: ptr<function, array<f32, 3>>, i: u32) { p[i] += 0.5; }",
    "var grid: array<array<f32, 3>, 2>; bump(&grid[in.face], cell.x % 3); let copy = grid; return vec4f(copy[0][1], copy[1][cell.y % 3], uv);",
  ),
  "loops, switches and remainders": wgsl(
    "",
    "var n = i32(cell.x) - 30; var i = 0; loop { switch n % 3 { case -1, 1: { n -= 2; continue; } default: { n /= i32(cell.y % 3); } } continuing { let step = 1; i += step; break if i > 2; } } return vec4f(f32(n + 40) / 80, uv, 1);",
  ),
  "fragment depth": wgsl(
    "struct Out { @builtin(frag_depth) depth: f32, @location(0) color: vec4f }",
    "return Out(select(0.5, uv.y, in.face == 1), select(vec4f(uv, 0, 1), vec4f(0, uv, 1), vec4(in.face) == vec4u(1, 0, 1, 0)));",
    "Out",
  ),
};
