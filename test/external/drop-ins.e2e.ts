// Each command line runs through the real program and through its stand-in, in two folders that
// start the same. They must agree on the status, the files made, and the shape of what is printed.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { assemble } from "../../src/api/index.js";
import { COMMAND, Workspace } from "../support/command.js";
import { referenceTool } from "../support/references.js";

const ASSEMBLY = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%7 = OpTypeFunction %void
%main = OpFunction %void None %7
%entry = OpLabel
OpReturn
OpFunctionEnd
`;

const CONSTANTS = ASSEMBLY.replace(
  "OpMemoryModel",
  `OpExtension "SPV_GOOGLE_user_type"\n$&`,
).replace(
  "%void =",
  `OpDecorate %count SpecId 1
OpDecorate %flag SpecId 2
OpDecorate %sampler DescriptorSet 3
OpDecorate %sampler Binding 4
OpDecorateString %sampler UserTypeGOOGLE "sampler"
%int = OpTypeInt 32 1
%bool = OpTypeBool
%count = OpSpecConstant %int 5
%flag = OpSpecConstantFalse %bool
%type = OpTypeSampler
%pointer = OpTypePointer UniformConstant %type
%sampler = OpVariable %pointer UniformConstant
$&`,
);

const FILES = {
  "a.comp":
    "#version 450\n#ifndef N\n#define N 1\n#endif\nlayout(local_size_x = N) in;\nvoid main() {}",
  "b.vert": `#version 450
#extension GL_GOOGLE_include_directive : require
#include "y.glsl"
void main() { gl_Position = vec4(0, Y * gl_VertexIndex, 0, 1); }`,
  "lib/y.glsl": "#define Y 2.0\n",
  "dir/plain.glsl": "#version 450\nvoid main() {}",
  "bare.comp": "void main() {}",
  "bad.frag": "#version 450\nvoid main() {\n  x = 1;\n}",
  "warn.frag": "#version 450\n#extension GL_EXT_unheard_of : warn\nvoid main() {}",
  "gl.frag": "#version 330\nuniform vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }",
  "loose.frag":
    "#version 450\nuniform sampler2D s;\nin vec2 p;\nout vec4 c;\nvoid main() { c = texture(s, p); }",
  "kinds.frag": `#version 450
layout(binding = 1) uniform U { vec4 u; };
layout(binding = 2) buffer B { vec4 b; };
layout(binding = 3) uniform sampler2D combined;
layout(binding = 4) uniform texture2D plain;
layout(binding = 5) uniform sampler filtering;
layout(binding = 6, rgba8) uniform image2D picture;
layout(set = 1, binding = 7) uniform texture2D other;
layout(binding = 8, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) out vec4 c;
void main() {
  c = u + b + texture(combined, u.xy) + texture(sampler2D(plain, filtering), u.xy);
  c += texture(sampler2D(other, filtering), u.xy) + imageLoad(picture, ivec2(0)) + subpassLoad(earlier);
}`,
  "kinds.hlsl": `cbuffer U : register(b1) { float u; };
RWStructuredBuffer<float> written : register(u2);
StructuredBuffer<float> read : register(t3);
Texture2D plain : register(t4);
SamplerState filtering : register(s5);
RWTexture2D<float4> picture : register(u6);
float4 Shade() : SV_Target {
  return u + written[0] + read[0] + plain.Sample(filtering, 0) + picture[int2(0, 0)];
}`,
  "unused.frag": `#version 450
layout(binding = 1) uniform sampler2D never;
layout(binding = 2) uniform sampler2D idly;
layout(location = 0) in float x;
layout(location = 0) out vec4 c;
void main() { vec4 t = texture(idly, vec2(0)); if (x > 1) discard; c = vec4(min(x, 2)); }`,
  "relaxed.vert": `#version 450
uniform float scale;
layout(binding = 5) uniform sampler2D s;
void main() { gl_Position = scale * texture(s, vec2(gl_VertexID, gl_InstanceIndex + VULKAN)); }`,
  "half.comp.hlsl": `RWBuffer<float> b : register(u0);
[numthreads(1, 1, 1)] void main() { b[0] = half(b[0]) * half(b[1]); }`,
  "part.comp": "#version 450\nfloat twice(float x) { return 2 * x; }",
  "gives.vert": "#version 330\nout vec2 p;\nvoid main() { p = vec2(0); }",
  "takes.frag": "#version 330\nin vec2 p;\nout vec4 c;\nvoid main() { c = p.xyxy; }",
  "other.frag": "#version 330\nin vec4 p;\nout vec4 c;\nvoid main() { c = p; }",
  "passes.cfg": "# A comment\n--merge-blocks --strip-debug",
  "constants.spv": assemble(CONSTANTS),
  "m.spvasm": ASSEMBLY,
  "m.spv": assemble(ASSEMBLY),
  "invalid.spv": assemble(ASSEMBLY.replace("OpReturn", "OpReturnValue %7")),
};

/** What a program that loads the module would notice. */
function facts(workspace: Workspace, name: string) {
  assert.equal(workspace.run(referenceTool("spirv-val"), [name]).status, 0);
  const text = workspace.run(referenceTool("spirv-dis"), [name]).stdout;
  const wanted = /Version: .*|EntryPoint \w+|LocalSize .*|Binding \d+|OpFNegate/g;
  const features =
    /DescriptorSet \d+|OpKill|OpDemote|OpTerminate| [FN]Min |OpTypeFloat \d+|Buffer 0 0 0 2 \w+|Linkage.*|Shader\.DebugInfo|"gl_Default\w+|UserTypeGOOGLE|OpSpecConstant.*/g;
  return {
    entryPoint: /OpEntryPoint \w+ %\w+ (".*")/.exec(text)?.[1],
    hasNames: text.includes("OpName"),
    hasLines: text.includes("OpLine"),
    features: [...new Set(text.match(features))].sort(),
    others: text.match(wanted).sort(),
  };
}

/** Each compiler has its own words for a mistake, and its own ids. */
const shape = (text: string) =>
  text
    .replaceAll(referenceTool("glslang"), "glslang")
    .replace(/^ERROR: .*compilation terminated.*\n/gm, "")
    .replace(/^ERROR: Linking[^]*/m, "ERROR: Linking…")
    .replace(/^ERROR: \d+ compilation/gm, "ERROR: N compilation")
    .replace(/^((?:ERROR|WARNING): \S+ ).* : .*/gm, "$1…")
    .replace(/^(\S+:\d+: (?:error|warning): |glslang: Error: |glslc: error: ).*/gm, "$1…")
    .replace(/^(error: (?:line \d+: |\d+: \d+: )?)[^]*/, "$1…")
    .replace(/^(\/\/ Module Version \d+|; SPIR-V\n; Version: \S+)[^]*/, "$1…")
    .replace(/^\t\/\/ .*/, "\t// …")
    .replace(/(0x07230203,0x\w{8},)[\s\w,]*0x00010038/, "$1…");

/** The originals write none. */
const PHONY_RULE = /^\S+:\n/gm;

function outcome(workspace: Workspace, { status, stdout, stderr }) {
  const made = workspace.list().filter((name) => !(name in FILES));
  const contents = made.map((name) =>
    name.endsWith(".spv")
      ? facts(workspace, name)
      : shape(workspace.text(name).replace(PHONY_RULE, "")),
  );
  return { status, stdout: shape(stdout), stderr: shape(stderr), made, contents };
}

const SHIFTS = "--sub 10 --sbb 20 --stb 30 --ssb 40 --sib 50 --suavb 60";
const BASES = ["ubo", "ssbo", "texture", "sampler", "image", "uav"]
  .map((kind, i) => `-f${kind}-binding-base ${i + 1}0`)
  .join(" ");

const LINES = [
  "glslang -V a.comp b.vert -Ilib",
  "glslang -V a.comp -DN=3 -o out.spv --quiet",
  "glslang -V a.comp -DN=3 -UN -g",
  "glslang -V -S comp dir/plain.glsl -g0",
  "glslang -V bare.comp --glsl-version 450",
  "glslang -V a.comp --sep main -e a_longer_name",
  "glslang --target-env vulkan1.2 a.comp -Os",
  "glslang --target-env vulkan1.1 --target-env spirv1.4 a.comp --spirv-val",
  "glslang -H a.comp",
  "glslang -V a.comp --spirv-dis",
  "glslang -V a.comp -x -o a.inc",
  "glslang -V a.comp --vn code -o a.h",
  "glslang -V b.vert -Ilib --invert-y --depfile b.d",
  "glslang -V loose.frag --aml --amb",
  `glslang -V kinds.frag ${SHIFTS} --scsb 70`,
  "glslang -V kinds.frag --stb 10 0 20 1 --sub vert 5 --shift-ssbo-binding frag 30",
  `glslang -V -D -S frag -e Shade kinds.hlsl ${SHIFTS}`,
  `glslang -V -D -S frag -e Shade kinds.hlsl ${SHIFTS} --hlsl-iomap`,
  "glslang -V a.comp -gV",
  "glslang -V a.comp -gVS",
  "glslang -V -l a.comp",
  "glslang -V -Os unused.frag --nan-clamp",
  "glslang --target-env vulkan1.3 unused.frag",
  "glslang --target-env vulkan1.3 unused.frag --discard-is-terminate",
  "glslang -V -R --amb relaxed.vert",
  "glslang -V -R relaxed.vert --sdub Loose 2 3",
  "glslang -V -R kinds.frag",
  "glslang -V -R bad.frag",
  "glslang -V -e main half.comp.hlsl --hlsl-enable-16bit-types --nsf",
  "glslang -V --no-link part.comp",
  "glslang part.comp",
  "glslang -l gives.vert takes.frag",
  "glslang -l gives.vert other.frag",
  "glslang -V bad.frag a.comp",
  "glslang -V bad.frag --error-column",
  "glslang -V bad.frag -s",
  "glslang -V warn.frag",
  "glslang -V warn.frag -w",
  "glslang gl.frag",
  "glslang bad.frag",
  "glslang a.comp -o out.spv",
  "glslang -V -E a.comp",
  "glslang -V missing.frag",
  "glslang -V a.comp --unheard-of",

  "glslc a.comp -DN=3",
  "glslc -c a.comp b.vert -I lib -fshader-stage=compute dir/plain.glsl",
  "glslc a.comp -O -o out.spv --target-env=vulkan1.3",
  "glslc a.comp -g --target-spv=spv1.2",
  "glslc bare.comp -std=450core",
  "glslc -S a.comp",
  "glslc -c m.spvasm -o out.spv",
  "glslc a.comp -mfmt=c -o a.inc",
  "glslc a.comp -mfmt=num -o -",
  "glslc -M b.vert -Ilib",
  "glslc -MD -c b.vert -Ilib -finvert-y",
  "glslc -MD -MF b.d -MT all b.vert -Ilib -o b.spv",
  "glslc loose.frag -fauto-bind-uniforms -fauto-map-locations",
  `glslc kinds.frag ${BASES}`,
  `glslc -fshader-stage=frag -fentry-point=Shade kinds.hlsl -fhlsl-iomap ${BASES}`,
  "glslc -O unused.frag -fnan-clamp",
  "glslc -O unused.frag -fpreserve-bindings",
  "glslc -fshader-stage=comp half.comp.hlsl -fhlsl-16bit-types",
  "glslc -c bad.frag a.comp",
  "glslc warn.frag",
  "glslc warn.frag -w",
  "glslc warn.frag -Werror",
  "glslc a.comp b.vert",
  "glslc missing.frag",
  "glslc a.comp --unheard-of",

  "spirv-as m.spvasm",
  "spirv-as m.spvasm --target-env vulkan1.1 -o out.spv",
  "spirv-as bad.frag",
  "spirv-as missing.spvasm",
  "spirv-dis m.spv --no-header --raw-id --offsets",
  "spirv-dis m.spv --no-header --no-indent -o out.txt",
  "spirv-dis bad.frag -o out.txt",
  "spirv-val m.spv --target-env vulkan1.0",
  "spirv-val invalid.spv",
  "spirv-val m.spv --target-env unheard-of",
  "spirv-opt -O m.spv -o out.spv",
  "spirv-opt -Os --strip-debug --canonicalize-ids m.spv -o out.spv",
  "spirv-opt --ssa-rewrite --scalar-replacement=100 --compact-ids --validate-after-all m.spv -o out.spv",
  "spirv-opt --legalize-hlsl --preserve-interface m.spv -o out.spv",
  "spirv-opt -Oconfig=passes.cfg m.spv -o out.spv",
  "spirv-opt -O --freeze-spec-const constants.spv -o out.spv --strip-nonsemantic",
  "spirv-opt --freeze-spec-const -O --preserve-bindings constants.spv -o out.spv",
  "spirv-opt --switch-descriptorset=3:6 --set-spec-const-default-value=1:-7 constants.spv -o out.spv",
  "spirv-opt --set-spec-const-default-value 2:true --strip-reflect constants.spv -o out.spv",
  "spirv-opt -O m.spv",
];

for (const line of LINES) {
  test(line, () => {
    const [program, ...args] = line.split(" ");
    const [theirs, ours] = [new Workspace(FILES), new Workspace(FILES)];
    assert.deepEqual(
      outcome(ours, ours.spirant(line)),
      outcome(theirs, theirs.run(referenceTool(program), args)),
    );
  });
}

test("spirv-opt fails like the original on an invalid module, but writes nothing", () => {
  const line = "-O invalid.spv -o out.spv";
  const theirs = new Workspace(FILES).run(referenceTool("spirv-opt"), line.split(" "));
  const workspace = new Workspace(FILES);
  const { status, stderr, made } = outcome(workspace, workspace.spirant(`spirv-opt ${line}`));
  assert.deepEqual([status, stderr, made], [theirs.status, shape(theirs.stderr), []]);
});

test("glslang's preamble follows the version, and moves no line", () => {
  const preamble = ["-V", "-P#define N 7\n", "--preamble-text", "#define x y\n"];
  for (const file of ["a.comp", "bad.frag"]) {
    const [theirs, ours] = [new Workspace(FILES), new Workspace(FILES)];
    assert.deepEqual(
      outcome(ours, ours.spirant(["glslang", ...preamble, file])),
      outcome(theirs, theirs.run(referenceTool("glslang"), [...preamble, file])),
    );
  }
});

test("glslang looks for an include beside every file that led to it", () => {
  const files = {
    "dir/a.comp":
      '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "../lib/b.glsl"',
    "lib/b.glsl": '#include "c.glsl"\n',
    "dir/c.glsl": "void main() {}\n",
  };
  assert.equal(new Workspace(files).run(referenceTool("glslang"), ["-V", "dir/a.comp"]).status, 0);
  assert.equal(new Workspace(files).spirant("glslang -V dir/a.comp").status, 0);
});

test("glslang gives the version that builds look for, and then its own", () => {
  const workspace = new Workspace();
  const [theirs] = workspace.run(referenceTool("glslang"), ["-v"]).stdout.split("\n");
  const [first, second] = workspace.spirant("glslang --quiet -v").stdout.split("\n");
  assert.equal(first, theirs);
  assert.match(second, /^spirant /);
});

test("-E gives the originals' tokens", () => {
  const workspace = new Workspace(FILES);
  const tokens = ({ stdout }) => stdout.replace(/^#(line|extension).*/gm, "").replace(/\s+/g, "");
  for (const program of ["glslang", "glslc"]) {
    const args = ["-E", "b.vert", "-Ilib"];
    const theirs = workspace.run(referenceTool(program), args);
    assert.match(theirs.stdout, /2\.0/);
    assert.equal(tokens(workspace.spirant([program, ...args])), tokens(theirs));
  }
});

test("a link with an original's name acts as that program", () => {
  const workspace = new Workspace(FILES);
  symlinkSync(COMMAND, workspace.path("glslangValidator"));
  assert.equal(workspace.run("./glslangValidator", ["-V", "a.comp"]).status, 0);
  assert.equal(workspace.words("comp.spv")[0], 0x07230203);
});
