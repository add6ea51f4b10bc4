import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bindGroupLayouts,
  compile,
  computePipeline,
  deviceDescriptor,
  link,
  renderPipeline,
} from "../../src/api/index.js";
import { compiled } from "../reflect/support.js";
import { device, webGlProgram } from "./support.js";

const targets = ["rgba8unorm"];

test("a linked program gives a whole descriptor, also after a trip through JSON", () => {
  const program = webGlProgram("uniform vec4 tint;", "tint");
  const stored = ({ code, reflection }) => JSON.parse(JSON.stringify({ code, reflection }));
  const options = {
    targets: ["rgba8unorm", null, { format: "r8unorm" }],
    depthStencil: "depth16unorm",
  };
  const descriptor = renderPipeline(device, program, options);
  const { layout, vertex, fragment, depthStencil } = descriptor;
  assert.deepEqual(layout.bindGroupLayouts, bindGroupLayouts(program));
  assert.deepEqual([vertex.module.code, vertex.entryPoint], [program.vertex.code, "main"]);
  assert.equal(vertex.buffers[0].arrayStride, 20);
  assert.deepEqual(fragment.targets, [
    { format: "rgba8unorm" },
    null,
    { format: "r8unorm", writeMask: 0 },
  ]);
  assert.deepEqual(depthStencil, {
    format: "depth16unorm",
    depthWriteEnabled: true,
    depthCompare: "less",
  });
  const stages = { vertex: stored(program.vertex), fragment: stored(program.fragment) };
  assert.deepEqual(renderPipeline(device, stages, options), descriptor);
});

test("the front face is swapped only where the picture is mirrored", () => {
  const faces = (program) =>
    [undefined, "ccw", "cw"].map(
      (frontFace) =>
        renderPipeline(device, program, { depthStencil: "depth16unorm", primitive: { frontFace } })
          .primitive.frontFace,
    );
  const webGl = (keepConventions) => webGlProgram("", "vec4(1)", { keepConventions });
  const vulkan = compiled("void main() { gl_Position = vec4(0); }", "wgsl", {
    stage: "vertex",
    keepConventions: "texture",
  });
  assert.deepEqual(faces(webGl("texture")), ["cw", "cw", "ccw"]);
  for (const program of [webGl("canvas"), webGl(undefined), vulkan])
    assert.deepEqual(faces(program), ["ccw", "ccw", "cw"]);
});

test("constants go by source name or id, to the stages that have them", () => {
  const program = link(
    {
      vertex:
        "#version 450\nlayout(constant_id = 3) const float type = 1; void main() { gl_Position = vec4(type); }",
      fragment:
        "#version 450\nlayout(constant_id = 4) const bool fog = false; layout(location = 0) out vec4 c; void main() { c = vec4(fog); }",
    },
    { from: "glsl", to: "wgsl" },
  );
  const { vertex, fragment } = renderPipeline(device, program, {
    targets,
    constants: { type: 2, 4: true },
  });
  assert.deepEqual([vertex.constants, fragment.constants], [{ 3: 2 }, { 4: 1 }]);
  assert.throws(
    () => renderPipeline(device, program, { targets, constants: { fgo: 1 } }),
    /no constant 'fgo'; did you mean 'fog'/,
  );
});

const MODULE = compile(
  `@group(0) @binding(0) var<uniform> a: vec4f; @group(0) @binding(1) var<uniform> b: vec4f;
   @group(0) @binding(2) var<storage, read_write> c: f32; override size = 1;
   @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
   @fragment fn first() -> @location(0) vec4f { return a; }
   @fragment fn second() -> @location(0) vec4f { return b; }
   @compute @workgroup_size(size) fn count() { c = 1; }`,
  { from: "wgsl", to: "wgsl" },
);
const bindingsOf = ({ layout }) => layout.bindGroupLayouts[0].entries.map(({ binding }) => binding);

test("one module can hold every stage, and only the chosen ones are laid out", () => {
  const render = renderPipeline(device, MODULE, { targets, entryPoints: ["place", "second"] });
  assert.equal(render.vertex.module, render.fragment.module);
  assert.deepEqual([render.fragment.entryPoint, bindingsOf(render)], ["second", [1]]);
  const compute = computePipeline(device, MODULE, { constants: { size: 8 } });
  assert.deepEqual(
    [compute.compute.entryPoint, compute.compute.constants, bindingsOf(compute)],
    ["count", { size: 8 }, [2]],
  );
});

test("immediates are counted in the layout", () => {
  const source = `requires immediate_address_space; var<immediate> a: vec4f;
    @compute @workgroup_size(1) fn main() { _ = a; }`;
  const shader = compile(source, { from: "wgsl", to: "wgsl" });
  assert.equal(computePipeline(device, shader).layout.immediateSize, 16);
});

test("a wrong pipeline is refused", () => {
  const program = webGlProgram("", "vec4(1)");
  assert.throws(() => renderPipeline(device, MODULE, { targets }), /one of "first", "second"/);
  assert.throws(() => renderPipeline(device, program, {}), /needs "targets" or "depthStencil"/);
  assert.throws(() => renderPipeline(device, program, { target: targets }), /unknown option/);
  assert.throws(() => renderPipeline(device, program.fragment, { targets }), /no vertex entry/);
  assert.throws(() => renderPipeline(device, program.vertex, { targets }), /no fragment entry/);
  assert.throws(() => renderPipeline(program, device, { targets }), /expected a GPUDevice/);
  assert.throws(() => computePipeline(device, program), /no compute entry point/);
  const binary = webGlProgram("", "vec4(1)", { to: "spirv" });
  assert.throws(() => renderPipeline(device, binary, { targets }), /compiled to WGSL/);
});

test("points become instances of triangles", () => {
  const program = webGlProgram("", "gl_PointCoord.xyxy", { points: true });
  const given = { topology: "point-list", cullMode: "back" };
  const { primitive, vertex } = renderPipeline(device, program, { targets, primitive: given });
  assert.deepEqual(primitive, { topology: "triangle-list", cullMode: "none" });
  assert.equal(vertex.buffers[0].stepMode, "instance");
  const refuses = (options, message) =>
    assert.throws(() => renderPipeline(device, program, { targets, ...options }), message);
  refuses({ primitive: { topology: "line-list" } }, /draws points/);
  refuses({ buffers: [{ inputs: ["position"], stepMode: "instance" }] }, /leave stepMode out/);
});

test("a device gets the most that any of its programs needs", () => {
  const kernel = (size: number, enables = "") =>
    compile(
      `${enables} @compute @workgroup_size(1, 1, ${size}) fn main() { ${enables && "var h = 1h; h += h;"} }`,
      { from: "wgsl", to: "wgsl" },
    );
  assert.deepEqual(deviceDescriptor(kernel(128), kernel(100, "enable f16;"), MODULE), {
    requiredFeatures: ["shader-f16"],
    requiredLimits: { maxComputeWorkgroupSizeZ: 128 },
  });
  assert.deepEqual(deviceDescriptor(MODULE), { requiredFeatures: [], requiredLimits: {} });
});
