// The stand-in beside spirv-cross. Their text differs, so this compares what an application binds to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Workspace } from "../support/command.js";
import { referenceTool } from "../support/references.js";

const workspace = new Workspace({
  "a.frag": `#version 450
struct Light { vec3 at; mat3x4 turn; };
layout(set = 1, binding = 6) uniform sampler2DArrayShadow shadows[2];
layout(set = 0, binding = 0) uniform Scene { Light lights[2]; float time; } scene;
layout(push_constant) uniform Push { int index; } push;
layout(set = 1, binding = 4) uniform texture2D ids;
layout(set = 1, binding = 5) uniform sampler nearest;
layout(set = 2, binding = 1) readonly buffer Tints { uint count; vec4 list[]; } tints;
layout(set = 2, binding = 2, rg16f) writeonly uniform image3D volume;
layout(constant_id = 3) const int STEP = 2;
layout(location = 1) in vec4 uv;
layout(location = 0) out vec4 color;
void main() {
  color = tints.list[push.index + STEP] * texture(shadows[0], uv) * scene.time + textureGather(sampler2D(ids, nearest), uv.xy);
  imageStore(volume, ivec3(0), color);
}`,
  "a.vert": `#version 310 es
layout(binding = 0) uniform View { mat4 toClip; } view;
layout(location = 0) in vec4 at; layout(location = 3) in vec4 offset;
void start() { gl_Position = view.toClip * at + offset; }`,
});

function succeed({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

succeed(workspace.run(referenceTool("glslang"), ["-V", "a.frag", "-o", "frag"]));
succeed(
  workspace.run(referenceTool("glslang"), "-V a.vert -e start --sep start -o vert".split(" ")),
);

function both(line: string, summarize: (text: string) => unknown) {
  const theirs = succeed(workspace.run("spirv-cross", line.split(" ")));
  const ours = succeed(workspace.spirant(`spirv-cross ${line}`));
  assert.deepEqual(summarize(ours), summarize(theirs));
  return ours;
}

const all = (pattern: RegExp) => (text: string) => [...new Set(text.match(pattern))].sort();

test("HLSL has the same registers, semantics and macros", () => {
  // The original writes a space of 0, and gives push constants no register.
  const registers = (text: string) =>
    all(/(?<=\()[btsu]\d+(, space[1-9])?(?=(, space0)?\))|SPIRV_CROSS_\w+/g)(
      text.replace(/push : .*|Push : .*/, ""),
    );
  assert.match(both("frag --hlsl --shader-model 51", registers), /push : register\(b1\)/);
  both("frag --hlsl --shader-model 50", (text) =>
    registers(text).filter((name) => !/^[ts]7|b1/.test(name)),
  );
  both(
    "vert --hlsl --shader-model 50 --set-hlsl-vertex-input-semantic 0 POSITION",
    all(/: (POSITION|TEXCOORD)\d*| main\(/g),
  );
});

test("MSL has the same indices and the same entry point", () => {
  const indices = all(/\w+ \[\[(buffer|texture|sampler)\(\d+\)|main0\(|function_constant\(\d+\)/g);
  const plain = (text: string) => indices(text.replace(/Smplr|_sampler/g, ""));
  both("frag --msl --msl-version 20100", plain);
  both(
    "vert --msl --msl-decoration-binding --rename-entry-point start draw vert",
    all(/buffer\(\d+\)|attribute\(\d+\)| draw\(/g),
  );
});

test("GLSL has the version that the flags or the source name", () => {
  for (const flags of ["", " --es --version 300", " --no-es --version 330", " --version 100"])
    both(`vert${flags}`, all(/#version.*/g));
});

test("GLSL has the same bindings, whatever their groups", () => {
  both("frag --glsl-emit-ubo-as-plain-uniforms", (text) =>
    [...text.matchAll(/binding = (\d+).* (shadows|volume|Tints)\b/g)]
      .map(([, unit, name]) => name + unit)
      .sort(),
  );
});

test("--fixup-clipspace and --flip-vert-y change the same components", () => {
  const changes = (text: string) =>
    all(/osition\.[yz] = (-|\(.*0\.5|.*2\.0)/g)(text).map(
      (line) => line.slice(0, 9) + line.slice(-3).trim(),
    );
  for (const flags of [
    "--flip-vert-y",
    "--fixup-clipspace",
    "--hlsl --shader-model 50 --fixup-clipspace",
  ])
    assert.equal(changes(both(`vert ${flags}`, changes)).length, 1);
});

test("--reflect gives the same JSON, but for the ids", () => {
  const withoutIds = (text: string) => {
    const { types, ...lists } = JSON.parse(text);
    const resolve = (key, value) =>
      key === "variable_id" ? undefined : (key === "type" && types[value]) || value;
    return JSON.parse(JSON.stringify(lists, resolve));
  };
  for (const name of ["frag", "vert"]) both(`${name} --reflect`, withoutIds);
});
