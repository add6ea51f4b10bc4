import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, link, ShaderError } from "spirant";
import { inputLanguageOf } from "../../src/cli/languages.js";
import { LANGUAGES, randomProgram } from "../programs/generator.js";
import { seeds } from "../programs/routes.js";
import { launchChromium } from "../support/chromium.js";
import { type Job, runOnMesa } from "../support/mesa.js";
import { referenceTool } from "../support/references.js";

const ES = ["100", "300", "310", "320"];
const DESKTOP = ["330", "400", "410", "420", "430", "440", "450", "460"];
const ALL = [...ES, ...DESKTOP];

const optionsFor = (version) =>
  ES.includes(version)
    ? ({ to: "essl", esslVersion: version } as const)
    : ({ to: "glsl", glslVersion: version } as const);
const wordsOf = (floats: number[]) => [...new Int32Array(Float32Array.from(floats).buffer)];
const codesOf = (program) =>
  Object.fromEntries(
    Object.entries<{ code: string }>(program).map(([stage, { code }]) => [stage, code]),
  );

interface Case {
  version: string;
  job: Job;
  expected: number[];
}

function assertOnMesa(cases: Case[], tolerance = 0) {
  for (const isEs of [true, false]) {
    const own = cases.filter(({ version }) => ES.includes(version) === isEs);
    runOnMesa(
      isEs,
      own.map(({ job }) => job),
    ).forEach((result, i) => {
      const { version, job, expected } = own[i];
      const isNear =
        result.length === expected.length &&
        expected.every((x, k) => Math.abs(x - Number(result[k])) <= tolerance);
      assert.ok(
        isNear,
        `${version}: ${result}, and not ${expected}\n${Object.values(job.shaders).join("\n")}`,
      );
    });
  }
}

test("random programs give their results on Mesa", () => {
  const versions = ["310", "430", "320", "460"];
  assertOnMesa(
    seeds(8).map((seed) => {
      const { source, input, expected } = randomProgram(seed);
      const [from, version] = [LANGUAGES[seed % 3], versions[seed % 4]];
      const { code } = compile(source(from), {
        from,
        stage: "compute",
        optimize: seed % 5 === 0,
        ...optionsFor(version),
      });
      return {
        version,
        job: { shaders: { compute: code }, storage: { unit: 0, words: input } },
        expected,
      };
    }),
  );
});

const SHADERS = new URL("../snapshots/shaders/", import.meta.url);
const SUFFIXES = { vertex: "vert", fragment: "frag", geometry: "geom", compute: "comp" };

test("glslang and Mesa take each version of the sample shaders", () => {
  const cases = ALL.flatMap((version, turn) =>
    readdirSync(SHADERS).flatMap((fileName, i) => {
      try {
        const options = {
          from: inputLanguageOf(fileName),
          fileName,
          approximate: true,
          looseUniforms: (turn + i) % 2 === 0,
        };
        const { code, reflection } = compile(readFileSync(new URL(fileName, SHADERS), "utf8"), {
          ...options,
          ...optionsFor(version),
        });
        const { stage } = reflection.entryPoints[0];
        return {
          version,
          stage,
          code,
          job: { shaders: { [stage]: code }, onlyCompiles: true },
          expected: [],
        };
      } catch (error) {
        if (error instanceof ShaderError) return [];
        throw error;
      }
    }),
  );
  assert.ok(cases.length > 100);
  assertOnMesa(cases);
  for (const { stage, code } of cases.filter((_, i) => i % 5 === 0)) {
    const { status, stdout } = spawnSync(
      referenceTool("glslang"),
      ["--stdin", "-S", SUFFIXES[stage]],
      { input: code, encoding: "utf8" },
    );
    assert.equal(status, 0, stdout + code);
  }
});

const VERTEX = `#version 450
  layout(location = 0) in vec2 corner;
  layout(location = 0) out Out { float two; vec2 rest; } result;
  void main() { gl_Position = vec4(corner, 0, 1); result.two = 2.0; result.rest = vec2(3, 4); }`;

const fragment = (body: string, declarations = "") => `#version 450
  layout(location = 0) in In { float two; vec2 rest; } given;
  layout(location = 0) out vec4 color;
  ${declarations}
  void main() { float two = given.two; int n = int(two + 0.5); ${body} }`;

const linked = (stages, version, options = {}) =>
  link(stages, { from: "glsl", ...optionsFor(version), ...options });

/** What ESSL 1.00 lacks: a body, its colour, and its declarations. `n` is 2, which no compiler knows. */
const FILLED_IN: [string, number[], string?][] = [
  [
    "float whole; color = vec4(trunc(-two * 1.3), roundEven(float(n) + 0.5), roundEven(0.5 - float(n)), modf(two + 0.25, whole));",
    [-2, 2, -2, 0.25],
  ],
  [
    "color = vec4(sinh(two), cosh(two), tanh(-two), tanh(two * 100.0));",
    [3.62686, 3.7622, -0.96403, 1],
  ],
  [
    "color = vec4(asinh(-two), acosh(two), atanh(two / 4.0), isinf(two) || isnan(two));",
    [-1.44364, 1.31696, 0.54931, 0],
  ],
  ["color = vec4(abs(-n), sign(-n), clamp(n * 9, 1, 7), (n + 5) % 4);", [2, -1, 7, 3]],
  [
    "color = vec4(min(ivec2(n, 9), 5), mix(vec2(1), given.rest, bvec2(n > 2, n < 3)));",
    [2, 5, 1, 4],
  ],
  [
    "mat4 m = mat4(two); m[3].x = 6.0; mat3 k = transpose(mat3(1, two, 0, 0, 1, 0, 0, 0, 3)); color = vec4(determinant(m), inverse(m)[3].x, k[1].x, determinant(k) + determinant(outerProduct(given.rest, given.rest)));",
    [16, -1.5, 2, 3],
  ],
  [
    "color = vec4(0); for (int i = 0; i < 4; i++) { switch (i) { case 0: color.x++; case 1: color.y++; break; case 2: if (n == 2) continue; color.z = 9.0; default: if (n > 1) break; color.z = 8.0; } color.w++; }",
    [1, 2, 0, 3],
  ],
  [
    "int i = 0; while (i < n * 3) i++; int j = 0; do { j++; if (j < 3) continue; j += 10; } while (j < 5); int k = 0, sum = 0; for (; k < 9; k += n) { if (k == 2) continue; sum += k; } color = vec4(i, j, k, sum);",
    [6, 13, 10, 18],
  ],
  [
    "float a[3] = TABLE; float b[3] = a; a[n] = 9.0; vec4 v = vec4(5, 6, 7, 8); v[n - 1] += 1.0; color = vec4(a[n] + b[n], TABLE[n - 1], v[n] + v.y, last(a));",
    [12, 2, 14, 9],
    "const float TABLE[3] = float[](1, 2, 3); float last(float list[3]) { return list[2]; }",
  ],
  [
    "Pair p = Pair(1.0, vec2[](vec2(2), given.rest)); Pair q = p; p.list[1].y = 0.0; int grid[2][2] = int[][](int[](1, 2), int[](3, 4)); color = vec4(q.list[n - 1], p.list[1].y, grid[n - 1][n - 2]);",
    [3, 4, 0, 3],
    "struct Pair { float one; vec2 list[2]; };",
  ],
  [
    "color = vec4(0); for (int i = 0; i < 2; i++) { color[i * 2] = given.rest[i]; color[i * 2] += color[i]; }",
    [6, 0, 4, 0],
  ],
];

const filledIn = (version) =>
  FILLED_IN.map(([body, expected, declarations]) => {
    const program = linked({ vertex: VERTEX, fragment: fragment(body, declarations) }, version);
    return { version, job: { shaders: codesOf(program) }, expected };
  });

test("what old versions lack is filled in", () =>
  assertOnMesa([...filledIn("100"), ...filledIn("330")], 1e-3));

test("WebGL 1 takes ESSL 1.00, with its limits on loops and indices", async () => {
  const wgsl = `
    @group(0) @binding(0) var map: texture_2d<f32>; @group(0) @binding(1) var near: sampler;
    struct Targets { @location(0) a: vec2f, @location(1) b: vec4f, @builtin(frag_depth) depth: f32 }
    @vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return textureSampleLevel(map, near, at, 1); }
    @fragment fn shade(@builtin(position) at: vec4f) -> Targets {
      var sum: array<vec4f, 3>;
      for (var i = 0; i < 3; i++) { sum[i] = textureSampleLevel(map, near, at.xy, f32(i)); }
      return Targets(dpdx(at.xy), sum[i32(at.x) % 3], 0.5);
    }`;
  const programs = [
    ...filledIn("100").map(({ job }) => job.shaders),
    codesOf(linked({ vertex: wgsl, fragment: wgsl }, "100", { from: "wgsl" })),
  ];
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const logs = await page.evaluate((all) => {
      const gl = document.createElement("canvas").getContext("webgl");
      for (const name of gl.getSupportedExtensions()) gl.getExtension(name);
      return all.map(({ vertex, fragment }) => {
        const program = gl.createProgram();
        let log = "";
        for (const [type, code] of [
          [gl.VERTEX_SHADER, vertex],
          [gl.FRAGMENT_SHADER, fragment],
        ] as const) {
          const shader = gl.createShader(type);
          gl.shaderSource(shader, code);
          gl.compileShader(shader);
          gl.attachShader(program, shader);
          log += gl.getShaderInfoLog(shader);
        }
        gl.linkProgram(program);
        return gl.getProgramParameter(program, gl.LINK_STATUS)
          ? ""
          : `${log}${gl.getProgramInfoLog(program)}\n${fragment}`;
      });
    }, programs);
    assert.equal(logs.join(""), "");
  } finally {
    await browser.close();
  }
});

const RESOURCES = fragment(
  "color = vec4(scene.lights[n - 1].isOn ? scene.lights[1].power : 0.0, (scene.turn * vec2(1, 0)).y, far, texture(sampler2D(map, near), vec2(0)).x + texture(other, vec2(0)).y);",
  `struct Light { float power; bool isOn; };
   layout(set = 0, binding = 3, row_major) uniform Scene { Light lights[2]; mat2 turn; } scene;
   layout(push_constant) uniform Push { layout(offset = 8) float far; };
   layout(set = 0, binding = 0) uniform sampler2D other;
   layout(set = 1, binding = 0) uniform texture2D map;
   layout(set = 1, binding = 1) uniform sampler near;`,
);

test("the reflection tells how to bind blocks, loose uniforms and textures in every version", () => {
  const words = {
    Scene: wordsOf([0, 0, 0, 0, 5, 1, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0]),
    Push: wordsOf([0, 0, 7, 0]),
  };
  const texels = { other: [0, 0.5, 0, 0], map_near: [0.25, 0, 0, 0] };
  const loose = {
    "scene.lights[1].power": ["1f", [5]],
    "scene.lights[1].isOn": ["1i", [1]],
    "scene.turn": ["Matrix2f", [1, 3, 2, 4]],
    far: ["1f", [7]],
  };
  const cases = ALL.flatMap((version) =>
    [false, true].map((looseUniforms) => {
      const program = linked({ vertex: VERTEX, fragment: RESOURCES }, version, { looseUniforms });
      const job = { shaders: codesOf(program), uniforms: [], blocks: [], textures: {} };
      program.reflection.resources.forEach(({ name, type, unit, uniforms }, i) => {
        if (uniforms)
          job.uniforms.push(
            ...uniforms.flatMap(({ name }) => (loose[name] ? [[name, ...loose[name]]] : [])),
          );
        else if (type.kind === "struct")
          job.blocks.push({
            name: unit === undefined ? name : undefined,
            unit: unit ?? i,
            words: words[type.name],
          });
        else job.textures[unit ?? i] = texels[name];
        if (type.kind === "texture" && unit === undefined) job.uniforms.push([name, "1i", [i]]);
      });
      return { version, job, expected: [5, 3, 7, 0.75] };
    }),
  );
  assertOnMesa(cases);
});

test("varyings pass through tessellation and geometry, whatever their blocks are called", () => {
  const through = (name) => `layout(location = 0) in ${name} { float two; vec2 rest; } from[];`;
  const control = `#version 450
    layout(vertices = 3) out; ${through("A")} layout(location = 0) out B { float two; vec2 rest; } to[];
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      to[gl_InvocationID].two = from[gl_InvocationID].two; to[gl_InvocationID].rest = from[gl_InvocationID].rest * 2.0;
      gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
    }`;
  const evaluation = `#version 450
    layout(triangles) in; ${through("C")} layout(location = 0) out D { float two; vec2 rest; } to;
    void main() {
      gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
      to.two = from[0].two; to.rest = from[1].rest;
    }`;
  const geometry = `#version 450
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    ${through("E")} layout(location = 0) out F { float two; vec2 rest; } to;
    void main() {
      for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; to.two = from[i].two + 1.0; to.rest = from[i].rest; EmitVertex(); }
    }`;
  const cases = ["310", "320", "330", "400", "410", "440"].map((version) => {
    const tessellation =
      version === "330" ? {} : { "tess-control": control, "tess-evaluation": evaluation };
    const stages = {
      vertex: VERTEX,
      ...tessellation,
      geometry,
      fragment: fragment("color = vec4(two, given.rest, 1);"),
    };
    return {
      version,
      job: { shaders: codesOf(linked(stages, version)) },
      expected: version === "330" ? [3, 3, 4, 1] : [3, 6, 8, 1],
    };
  });
  assertOnMesa(cases, 1e-4);
});

test("an instance's index starts where its source says", () => {
  const vertex = (index) => `#version 450
    layout(location = 0) in vec2 corner; layout(location = 0) out float index;
    void main() { gl_Position = vec4(corner, 0, 1); index = float(${index}); }`;
  const fragment =
    "#version 450\nlayout(location = 0) in float index; layout(location = 0) out vec4 color; void main() { color = vec4(index); }";
  const cases = ["420", "460"].flatMap((version) =>
    (
      [
        ["vulkan", "gl_InstanceIndex", 5],
        ["opengl", "gl_InstanceID", 0],
      ] as const
    ).map(([dialect, index, value]) => {
      const shaders = codesOf(linked({ vertex: vertex(index), fragment }, version, { dialect }));
      return {
        version,
        job: { shaders, firstInstance: 5 },
        expected: [value, value, value, value],
      };
    }),
  );
  assertOnMesa(cases, 1e-4);
});

test("WGSL keeps its atomics, its zeros and its clamps", () => {
  const source = `
    struct Data { count: atomic<i32>, list: array<i32> }
    @group(2) @binding(7) var<storage, read_write> data: Data;
    var<workgroup> total: atomic<i32>;
    @compute @workgroup_size(4) fn main() {
      atomicAdd(&total, 2);
      workgroupBarrier();
      atomicStore(&data.count, atomicLoad(&total));
      data.list[data.list[0]] = 1;
    }`;
  const cases = ["310", "430"].map((version) => {
    const { code, reflection } = compile(source, { from: "wgsl", ...optionsFor(version) });
    const storage = { unit: reflection.resources[0].unit, words: [0, -5, 0, 0] };
    return { version, job: { shaders: { compute: code }, storage }, expected: [8, -5, 0, 1] };
  });
  assertOnMesa(cases);
});
