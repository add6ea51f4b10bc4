// The verdicts of a WebGL 2 context, and its shader extensions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, type CompileOptions, link } from "../../src/api/index.js";
import { testRefusals } from "../support/diagnostics.js";
import { assertHolds, instructionsOf } from "../support/instructions.js";
import { valid } from "../support/spirv.js";

const WEBGL = { from: "glsl", dialect: "webgl", stage: "fragment", to: "spirv" } as const;
const OLD = "precision mediump float;\n";
const NEW = "#version 300 es\nprecision highp float;\n";
const withExtension = (name: string) => NEW.replace("\n", `\n#extension GL_${name} : require\n`);

const VERTEX = { stage: "vertex" } as const;

const ACCEPTED: [
  name: string,
  source: string,
  expected: string[],
  more?: Partial<CompileOptions>,
][] = [
  [
    "a name of 1,024 characters",
    `${OLD}void main() { float ${"n".repeat(1024)} = 0.5; gl_FragColor.x = ${"n".repeat(1024)}; }`,
    [`Store gl_FragColor[0] ${"n".repeat(1024)}`],
  ],
  [
    "an empty first declarator",
    `${OLD}void main() { float, second = 0.25; gl_FragColor.x = second; }`,
    ["CopyObject 0.25", "Store gl_FragColor[0] second"],
  ],
  [
    "an array's size in the type of a parameter",
    `${OLD}float last(float[3] all) { return all[2]; }
    void main() { float some[3]; some[2] = 1.0; gl_FragColor.x = last(some); }`,
    ["ReturnValue (CompositeExtract all 2)"],
  ],
  [
    "a comma of constants as a constant",
    `${OLD}const float PICKED = (0.5, 0.75);\nvoid main() { gl_FragColor.x = PICKED; }`,
    ["[0] 0.75"],
  ],
  [
    "both outputs declared invariant, and one written",
    `${OLD}invariant gl_FragData;\ninvariant gl_FragColor;\nvoid main() { gl_FragColor.x = 0.5; }`,
    ["[0] 0.5"],
  ],
  [
    "the index of a draw",
    `${withExtension("ANGLE_multi_draw")}void main() { gl_Position.x = float(gl_DrawID); }`,
    ["Decorate gl_DrawID BuiltIn DrawIndex", "ConvertSToF gl_DrawID"],
    VERTEX,
  ],
  [
    "clip and cull distances",
    `${withExtension("ANGLE_clip_cull_distance")}out highp float gl_ClipDistance[3];
    void main() { gl_ClipDistance[2] = float(gl_MaxClipDistances); gl_CullDistance[1] = 0.5; }`,
    [
      "BuiltIn ClipDistance",
      "BuiltIn CullDistance",
      "TypeArray float 3",
      "TypeArray float 2",
      "[2] 8",
    ],
    VERTEX,
  ],
  [
    "a second colour to blend with",
    `${withExtension("EXT_blend_func_extended")}layout(location = 0, index = 0) out vec4 first;
    layout(location = 0, index = 1) out vec4 second;
    void main() { first = second = vec4(1); }`,
    ["Decorate second Location 0", "Decorate second Index 1"],
  ],
  [
    "a second colour in ESSL 1.00",
    `#extension GL_EXT_blend_func_extended : require
    void main() { gl_FragColor.x = 0.5; gl_SecondaryFragColorEXT.x = 0.25; }`,
    ["Index 1", "[0] 0.25"],
  ],
  [
    "the variables of a sample",
    `${withExtension("OES_sample_variables")}void main() { gl_SampleMask[0] = gl_SampleMaskIn[0] << gl_SampleID; }`,
    [
      "Store gl_SampleMask[0] (ShiftLeftLogical gl_SampleMaskIn[0] gl_SampleID)",
      "BuiltIn SampleId",
    ],
  ],
  [
    "interpolation at a sample",
    `${withExtension("OES_shader_multisample_interpolation")}sample in float each; in float once; out float sum;
    void main() { sum = each + interpolateAtSample(once, 2); }`,
    ["Decorate each Sample", "InterpolateAtSample once 2"],
  ],
  [
    "interpolation without perspective",
    `${withExtension("NV_shader_noperspective_interpolation")}noperspective in float flatly; out float same;
    void main() { same = flatly; }`,
    ["Decorate flatly NoPerspective"],
  ],
];

for (const [name, source, expected, more] of ACCEPTED) {
  test(`takes ${name}`, () => {
    const lines = instructionsOf(valid(compile(source, { ...WEBGL, ...more, to: "spirv" }).code));
    for (const each of expected) assertHolds(lines, each);
  });
}

test("the extensions that WebGPU has words for reach WGSL", () => {
  const wgsl = (source: string, more = {}) =>
    compile(source, { ...WEBGL, ...more, to: "wgsl" }).code;
  const sourceOf = (name: string) => ACCEPTED.find(([each]) => each.includes(name))[1];
  assert.match(wgsl(sourceOf("to blend with")), /@location\(0\) @blend_src\(1\) second/);
  assert.match(wgsl(sourceOf("variables of a sample")), /@builtin\(sample_index\)/);
  assert.match(wgsl(sourceOf("without perspective")), /@interpolate\(linear\) flatly/);
  assert.match(
    wgsl(sourceOf("distances").replace("gl_CullDistance[1] = 0.5;", ""), VERTEX),
    /@builtin\(clip_distances\) \w+: array<f32, 3>/,
  );
});

test("a shader that does not ask for ANGLE_multi_draw has gl_DrawID as a name of its own", () => {
  const vertex = `${NEW}#if !defined(GL_ANGLE_multi_draw)
    #define gl_DrawID drawn
    uniform int drawn;
    #endif
    void main() { gl_Position = vec4(gl_DrawID); }`;
  const stages = link(
    { vertex, fragment: `${NEW}void main() {}` },
    { from: "glsl", dialect: "webgl", to: "wgsl" },
  );
  assert.match(stages.vertex.code, /f32\(\w+\.drawn\)/);
});

testRefusals(WEBGL, [
  [`${OLD}float ${"n".repeat(1025)}; //!\nvoid main() {}`, /1024 characters/],
  [`${NEW}const float PICKED = (0.5, 0.75); //!\nvoid main() {}`, /constant/],
  [
    `${OLD}void main() {\ngl_FragColor.x = 1.0;\ngl_FragData[0].x = 1.0; //!\n}`,
    /both gl_FragColor and gl_FragData/,
  ],
  [
    `${NEW}#pragma STDGL invariant(all) //!\nvoid main() {}`,
    /cannot make all its outputs invariant/,
  ],
  [`${OLD}invariant gl_FrontFacing; //!\nvoid main() {}`, /gl_FrontFacing/],
  [
    `${NEW}uniform sampler2D t;\nvoid main() {\ntextureOffset(t, vec2(0), ivec2(8, 0)); //!\n}`,
    /-8.* 7/,
  ],
  [`${OLD}varying float given;\nfloat copy = given; //!\nvoid main() {}`, /global/],
  [`${NEW}void main() {\nint i = gl_SampleID; //!\n}`, /GL_OES_sample_variables/],
  [
    `#version 300 es\n#extension GL_KHR_cooperative_matrix : require //!\nvoid main() {}`,
    /extension not supported: GL_KHR_cooperative_matrix/,
  ],
]);
