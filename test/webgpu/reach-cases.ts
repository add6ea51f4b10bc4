// Shaders that use what WebGPU lacks or limits. Each must become a pipeline, in every browser.
import { compile, link } from "../../src/api/index.js";

const TO_WGSL = { from: "glsl", to: "wgsl" } as const;

export const kernel = (source: string, options = {}) =>
  compile(`#version 460\n${source}`, { ...TO_WGSL, stage: "compute", ...options });

export const hlslKernel = (source: string, options = {}) =>
  compile(source, { from: "hlsl", to: "wgsl", stage: "compute", ...options });

/** A WebGL 2 program. `shared` declares the varyings, with `$` for their direction. */
export function pair(shared: string, writes: string, fragment: string, options = {}) {
  const head = "#version 300 es\n";
  const [extensions, varyings] = [/^#.*\n/.exec(shared)?.[0] ?? "", shared.replace(/^#.*\n/, "")];
  return link(
    {
      vertex: `${head}${extensions}in vec4 p; ${varyings.replaceAll("$", "out")}
        void main() { gl_Position = p; ${writes} }`,
      fragment: `${head}precision highp float; ${varyings.replaceAll("$", "in")}\n${fragment}`,
    },
    { ...TO_WGSL, ...options },
  );
}

const numbered = (count: number, text: string) =>
  Array.from({ length: count }, (_, i) => text.replaceAll("#", `${i}`)).join(" ");

const shading = (color: string) => `out vec4 color; void main() { color = vec4(${color}); }`;

const OUT = "layout(binding = 0) buffer Out { uint n[8]; float f[8]; };";

export const REACH = {
  "constants that share an id": () =>
    kernel(`layout(local_size_x_id = 0, local_size_x = 8) in;
      layout(constant_id = 0) const uint WIDTH = 8;
      ${OUT} void main() { n[0] = WIDTH + gl_WorkGroupSize.x; }`),
  "overrides under a test": () =>
    kernel(`layout(constant_id = 0) const uint STEP = 4;
      layout(constant_id = 1) const float SCALE = 2.0;
      layout(constant_id = 2) const int SLOT = 1;
      ${OUT} void main() {
        if (STEP != 0) n[0] = 12u / STEP + n[1] % STEP + (n[2] << (STEP - 1u));
        if (SCALE > 0.0) f[0] = 1.0 / SCALE + log2(SCALE * 4.0);
        if (SLOT < 8) f[SLOT] = clamp(3.0, 1.0, SCALE);
      }`),
  "constants that WGSL could not compute": () =>
    kernel(`#define NONE 0.0
      #define FAR 1e30
      const uint NEVER = 0;
      ${OUT} void main() {
        if (n[7] > 0) { f[0] = pow(NONE, NONE) + length(vec2(FAR)); n[0] = n[1] / NEVER; }
      }`),
  "an array of textures with no size": () =>
    kernel(
      `#extension GL_EXT_nonuniform_qualifier : require
      layout(set = 1, binding = 0) uniform sampler2D maps[];
      ${OUT} void main() { f[0] = textureLod(maps[n[0]], vec2(0.5), 0.0).x; }`,
      { arraySizes: { maps: 3 } },
    ),
  "a double that nothing reads": () =>
    hlslKernel(`struct Body { float mass; double age; uint id; };
      RWStructuredBuffer<Body> bodies;
      [numthreads(1, 1, 1)] void main() { bodies[1].id = uint(bodies[0].mass); }`),
  "a cube image": () =>
    kernel(`layout(binding = 0, rgba16f) writeonly uniform imageCube sky;
      void main() { imageStore(sky, ivec3(gl_GlobalInvocationID), vec4(imageSize(sky), 0, 1)); }`),
  "registers of each letter": () =>
    hlslKernel(`cbuffer Grade : register(b0) { float gain; };
      Texture2D<float> source : register(t0);
      SamplerState smooth : register(s0);
      RWStructuredBuffer<float> result : register(u0);
      [numthreads(1, 1, 1)] void main() { result[0] = gain * source.SampleLevel(smooth, 0.5, 0); }`),
  "a sampler that filters and compares": () =>
    kernel(`layout(binding = 1) uniform texture2D plain;
      layout(binding = 2) uniform texture2D depths;
      layout(binding = 3) uniform sampler both;
      ${OUT} void main() {
        f[0] = textureLod(sampler2D(plain, both), vec2(0), 0.0).x;
        f[1] = textureLod(sampler2DShadow(depths, both), vec3(0), 0.0);
      }`),
  "an image as an argument": () =>
    kernel(`layout(binding = 0, r32f) writeonly uniform image2D near;
      layout(binding = 1, r32f) writeonly uniform image2D far;
      void mark(writeonly image2D image, float depth) { imageStore(image, ivec2(0), vec4(depth)); }
      void main() { mark(near, 0.0); mark(far, 1.0); }`),
  "a format of the first tier": () =>
    kernel(`layout(binding = 0, r8) writeonly uniform image2D mask;
      void main() { imageStore(mask, ivec2(0), vec4(1)); }`),
  "a format of the second tier": () =>
    kernel(`layout(binding = 0, rgba8) uniform image2D paint;
      void main() { imageStore(paint, ivec2(0), imageLoad(paint, ivec2(1))); }`),
  "a high binding": () =>
    kernel(`layout(binding = 900) uniform sampler2D map;
      ${OUT} void main() { f[0] = textureLod(map, vec2(0), 0.0).x; }`),
  "a large workgroup": () =>
    kernel(`layout(local_size_x = 512) in; shared uint tile[5000];
      ${OUT} void main() { tile[n[0]] = 1; barrier(); n[1] = tile[n[2]]; }`),
  "a struct after a scalar": () =>
    pair(
      "",
      "",
      `struct Range { float low, high; }; struct Haze { float density; Range range; };
      uniform float clock; uniform Haze haze; uniform float after;
      ${shading("clock, haze.density, haze.range.high, after")}`,
    ),
  "sixteen varyings and a built-in": () =>
    pair(
      numbered(16, "$ vec2 v#;"),
      numbered(16, "v# = p.xy * #.0;"),
      shading(`${numbered(16, "v# +")} vec2(gl_FrontFacing), 0, 1`),
    ),
  "varyings that nobody reads": () =>
    pair(numbered(20, "$ vec4 v#;"), numbered(20, "v# = p;"), shading("v3")),
  "an array of varyings": () =>
    pair(
      "$ vec2 taps[18];",
      "for (int i = 0; i < 18; i++) taps[i] = p.xy * float(i);",
      `uniform int tap; ${shading("taps[tap], 0, 1")}`,
    ),
  "an output of three components": () =>
    pair("", "", "out vec3 color; void main() { color = vec3(0.5); }"),
  "several draws": () =>
    pair(
      "#extension GL_ANGLE_multi_draw : require\n$ float shade;",
      "shade = float(gl_DrawID);",
      shading("shade"),
    ),
  "a flat varying in compatibility mode": () =>
    pair("flat $ int id;", "id = gl_InstanceID;", shading("id"), { compatibility: true }),
  "an input attachment": () =>
    link(
      {
        vertex: "#version 460\nvoid main() { gl_Position = vec4(0); }",
        fragment: `#version 460
          layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
          layout(location = 0) ${shading("subpassLoad(albedo)")}`,
      },
      TO_WGSL,
    ),
};

/** For each override, a value under which the code that it guards must not be computed. */
export const RISKY_CONSTANTS = { STEP: 0, SCALE: 0, SLOT: 9 };
