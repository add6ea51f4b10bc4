import assert from "node:assert/strict";
import { test } from "node:test";
import { errorsOf } from "../support/diagnostics.js";
import { linkHlsl, signatureOf, toHlsl } from "./support.js";

test("a linked pixel shader repeats the outputs that it does not read", () => {
  const { vertex, fragment } = linkHlsl(
    {
      vertex: `layout(location = 2) out vec2 uv; layout(location = 0) out vec3 normal; layout(location = 1) out int id;
void main() { uv = vec2(1); normal = vec3(2); id = 3; gl_ClipDistance[4] = 1.0; gl_Position = vec4(0); }`,
      fragment: `layout(location = 2) centroid in vec2 uv; layout(location = 0) out vec4 color;
void main() { color = uv.xyxy * float(gl_FrontFacing); }`,
    },
    { shaderModel: "5.0" },
  );
  const expected = [
    "float4 SV_Position",
    "float3 TEXCOORD0",
    "nointerpolation int TEXCOORD1",
    "centroid float2 TEXCOORD2",
    "float4 SV_ClipDistance0",
    "float SV_ClipDistance1",
  ];
  assert.deepEqual(signatureOf(vertex.code, "VertexOutput"), expected);
  assert.deepEqual(signatureOf(fragment.code, "PixelInput"), expected);
  assert.match(vertex.code, /output\.clipDistance1 = 1\.0f;/);
});

test("varyings that share a location share a vector", () => {
  const { vertex, fragment } = linkHlsl({
    vertex: `layout(location = 0) out vec2 a; layout(location = 0, component = 2) out vec2 b; void main() { a = vec2(1); b = vec2(2); }`,
    fragment: `layout(location = 0) in vec2 a; layout(location = 0, index = 1) out vec4 second; layout(location = 0) out vec4 first;
void main() { first = second = a.xyxy; }`,
  });
  assert.match(vertex.code, /output\.location0\.zw = \(float2\)2\.0f;/);
  assert.deepEqual(signatureOf(fragment.code, "PixelInput"), [
    "float4 SV_Position",
    "float4 TEXCOORD0",
  ]);
  assert.deepEqual(signatureOf(fragment.code, "PixelOutput").sort(), [
    "float4 SV_Target0",
    "float4 SV_Target1",
  ]);
});

test("attributes get the semantics that an option names, and reflection lists them", () => {
  const source = `layout(location = 0) in vec3 at; layout(location = 1) in vec2 uv; layout(location = 2) in mat2 turn;
void main() { gl_Position = vec4(at.xy * turn, uv); }`;
  const { reflection, code } = toHlsl(source, {
    stage: "vertex",
    hlslSemantics: { at: "POSITION", 1: "UV1" },
  });
  assert.deepEqual(
    reflection.entryPoints[0].inputs.map(({ semantic }) => semantic),
    ["POSITION", "UV1", "TEXCOORD2"],
  );
  assert.match(code, /row_major float2x2 turn : TEXCOORD2/);
});

test("HLSL keeps its own semantics", () => {
  const source =
    "float4 main(float3 at : POSITION, inout float2 uv : UV3) : SV_Position { return at.xyzz; }";
  const { code } = toHlsl(source, { from: "hlsl", stage: "vertex" });
  assert.deepEqual(signatureOf(code, "VertexInput"), ["float3 POSITION0", "float2 UV3"]);
  assert.deepEqual(signatureOf(code, "VertexOutput"), ["float4 SV_Position", "float2 UV3"]);
});

test("vertex and instance indices count as the source's do", () => {
  const source = "void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, 0, 1); }";
  const codeOf = (options) => toHlsl(source, { stage: "vertex", ...options }).code;
  assert.match(codeOf({}), /int\(vertexId\) \+ draw\.baseVertex/);
  assert.match(codeOf({}), /int\(instanceId\) \+ draw\.baseInstance/);
  assert.match(codeOf({ shaderModel: "6.8" }), /baseVertex : SV_StartVertexLocation/);
  assert.doesNotMatch(codeOf({ drawsFromZero: true }), /base/);
  const webGl = toHlsl(
    "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID, gl_InstanceID, 0, 1); }",
    { stage: "vertex", dialect: "webgl" },
  );
  assert.deepEqual(webGl.code.match(/draw\.\w+/g), ["draw.baseVertex"]);
  const hlsl = "float4 main(uint i : SV_VertexID) : SV_Position { return i; }";
  assert.doesNotMatch(toHlsl(hlsl, { from: "hlsl", stage: "vertex" }).code, /base/);
});

test("the number of workgroups comes from the application, but for Vulkan", () => {
  const source = "layout(binding = 0) buffer B { uvec3 n; }; void main() { n = gl_NumWorkGroups; }";
  const { register, type } = toHlsl(source).reflection.resources.find(
    ({ name }) => name === "dispatch",
  );
  assert.deepEqual([register, type.members[0].name], ["b252", "workgroupCount"]);
  assert.match(
    toHlsl(source, { hlslVulkanAttributes: true }).code,
    /VULKAN_OR_DIRECT3D\(vkNumWorkgroups, dispatch\.workgroupCount\)/,
  );
});

test("a pixel's w is inverted only where it is read, and not from HLSL", () => {
  const reading = (lanes) =>
    toHlsl(`layout(location = 0) out vec2 c; void main() { c = gl_FragCoord.${lanes}; }`, {
      stage: "fragment",
    }).code;
  assert.match(reading("zw"), /1\.0f \/ input\.position\.w/);
  assert.doesNotMatch(reading("xy"), /\.w/);
  const hlsl = "float4 main(float4 at : SV_Position) : SV_Target { return at; }";
  assert.doesNotMatch(
    toHlsl(hlsl, { from: "hlsl", stage: "fragment", keepConventions: "canvas" }).code,
    /\//,
  );
});

test("keepConventions gives OpenGL's depth Direct3D's range", () => {
  const { code } = toHlsl("attribute vec4 at; void main() { gl_Position = at; }", {
    stage: "vertex",
    dialect: "webgl",
    keepConventions: "canvas",
  });
  assert.match(
    code,
    /output\.position\.z = \(output\.position\.z \+ output\.position\.w\) \* 0\.5f;/,
  );
});

test("a point's size is an approximation", () => {
  const errors = errorsOf(() => toHlsl("void main() { gl_PointSize = 2.0; }", { stage: "vertex" }));
  assert.equal(errors[0].code, "inexact-translation");
  assert.doesNotMatch(
    toHlsl("void main() { gl_PointSize = 1.0; }", { stage: "vertex" }).code,
    /PSIZE/,
  );
});

test("a geometry shader hands its stream on to the functions that emit", () => {
  const { code } = toHlsl(
    `layout(triangles, invocations = 2) in; layout(line_strip, max_vertices = 4) out;
layout(location = 0) in Block { vec3 tint; } corners[]; layout(location = 0) out vec3 tint;
void emit(int i) { gl_Position = gl_in[i].gl_Position; tint = corners[i].tint; gl_Layer = gl_InvocationID; EmitVertex(); }
void main() { emit(0); emit(gl_PrimitiveIDIn); EndPrimitive(); }`,
    { stage: "geometry", shaderModel: "5.0" },
  );
  assert.match(code, /\[maxvertexcount\(4\)\]\n\[instance\(2\)\]/);
  assert.match(
    code,
    /triangle GeometryInput input\[3\],\n {2}inout LineStream<GeometryOutput> stream,/,
  );
  assert.match(code, /output\.tint = input\[i\]\.tint;[^]*stream\.Append\(output\);/);
});

const VERTEX =
  "layout(location = 0) out float height; void main() { height = 1.0; gl_Position = vec4(0); }";
const EVALUATION = `layout(quads, fractional_odd_spacing, cw) in; layout(location = 0) in float lifted[];
layout(location = 1) patch in float mean; void main() { gl_Position = vec4(gl_TessCoord, lifted[3] + mean); }`;
const CONTROL = `layout(vertices = 4) out; layout(location = 0) in float height[];
layout(location = 0) out float lifted[]; layout(location = 1) patch out float mean;`;

for (const shaderModel of ["5.0", "6.0"] as const) {
  test(`a hull shader of model ${shaderModel} takes its modes from the domain shader, and they agree`, () => {
    const control = `${CONTROL} void main() { lifted[gl_InvocationID] = height[gl_InvocationID] + gl_PatchVerticesIn;
if (gl_InvocationID == 0) { mean = 0.5; for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = 2.0; gl_TessLevelInner[1] = 3.0; } }`;
    const program = linkHlsl(
      { vertex: VERTEX, "tess-control": control, "tess-evaluation": EVALUATION },
      { patchSize: 6, shaderModel },
    );
    const [hull, domain] = [program["tess-control"].code, program["tess-evaluation"].code];
    assert.match(
      hull,
      /\[domain\("quad"\)\]\n\[partitioning\("fractional_odd"\)\]\n\[outputtopology\("triangle_cw"\)\]/,
    );
    assert.match(hull, /InputPatch<HullInput, 6>/);
    assert.match(
      hull,
      /output\.lifted = input\[int\(invocation\)\]\.height \+ (6\.0f|float\(6\));/,
    );
    assert.match(domain, /OutputPatch<ControlPoint, 4>/);
    assert.deepEqual(signatureOf(hull, "PatchConstants"), [
      "float[4] SV_TessFactor",
      "float[2] SV_InsideTessFactor",
      "float TEXCOORD1",
    ]);
    for (const name of ["PatchConstants", "ControlPoint"])
      assert.deepEqual(signatureOf(domain, name), signatureOf(hull, name));
  });

  test(`in model ${shaderModel}, every invocation of a hull shader gets to a barrier before any goes on`, () => {
    const control = `${CONTROL} float scale = 2.0; void main() { int id = gl_InvocationID; float own = height[id] * scale++;
lifted[gl_InvocationID] = own; barrier(); own += lifted[(id + 1) % 4]; barrier(); lifted[gl_InvocationID] = own * scale; mean = 1.0; gl_TessLevelOuter[id] = own; }`;
    const { code } = linkHlsl(
      { "tess-control": control, "tess-evaluation": EVALUATION },
      { patchSize: 4, shaderModel },
    )["tess-control"];
    assert.match(
      code,
      /void shade_2\(\) \{[^}]*float own = own_saved\[invocation\];[^}]*own_saved\[invocation\] = own;/,
    );
    assert.match(code, /void shade_3\(\) \{\n {2}scale = scale_saved\[invocation\];/);
    assert.match(
      code,
      /shade_1\(input\);\n {2}\}\n {2}for [^}]*shade_2\(\);\n {2}\}\n {2}for [^}]*shade_3\(\);\n {2}\}\n {2}return points\[pointId\];/,
    );
  });
}

test("a lone tessellation stage says what it had to guess", () => {
  const errors = errorsOf(() => toHlsl(EVALUATION, { stage: "tess-evaluation" }));
  assert.match(errors[0].message, /patchSize/);
  assert.match(
    toHlsl(EVALUATION, { stage: "tess-evaluation", patchSize: 16 }).code,
    /OutputPatch<ControlPoint, 16>/,
  );
});

const MESH = `#extension GL_EXT_mesh_shader : require
layout(local_size_x = 2) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) perprimitiveEXT out vec3 tint[]; taskPayloadSharedEXT uint count;
void fill() { gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = vec4(count); tint[0] = vec3(1);
gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); }`;

test("a mesh shader writes straight to its parameters", () => {
  const { code } = toHlsl(`${MESH} void main() { SetMeshOutputsEXT(3, 1); fill(); }`, {
    stage: "mesh",
  });
  assert.match(
    code,
    /out vertices MeshVertex vertices\[3\],\n {2}out indices uint3 indices\[1\],[^]*in payload Payload count/,
  );
  assert.match(code, /vertices\[localIndex\]\.position = \(float4\)float\(count\.value\);/);
});

test("a mesh shader that gives its counts in two places gives them once", () => {
  const { code } = toHlsl(
    `${MESH} void main() { if (count == 0) { SetMeshOutputsEXT(0, 0); return; } SetMeshOutputsEXT(3, 1); fill(); }`,
    { stage: "mesh" },
  );
  assert.deepEqual(code.match(/SetMeshOutputCounts.*/g), [
    "SetMeshOutputCounts(meshCounts.x, meshCounts.y);",
  ]);
  assert.match(
    code,
    /i < meshCounts\.y; i \+= 2u\) \{\n {4}primitives\[i\] = primitives_collected\[i\];/,
  );
});

test("a payload with an array of vectors is copied, and not passed on", () => {
  const source = MESH.replace("uint count", "vec2 counts[2]").replace(
    "vec4(count)",
    "counts[gl_WorkGroupID.x].xyxy",
  );
  const { code } = toHlsl(`${source} void main() { SetMeshOutputsEXT(3, 1); fill(); }`, {
    stage: "mesh",
  });
  assert.match(code, /static Payload counts;[^]*counts\.value\[1\] = counts_in\.value\[1\];/);
});

test("a task shader dispatches once", () => {
  const { code } = toHlsl(
    `#extension GL_EXT_mesh_shader : require
taskPayloadSharedEXT uint count; void skip() { EmitMeshTasksEXT(0, 0, 0); }
void main() { if (gl_WorkGroupID.x > 3) skip(); count = 1; EmitMeshTasksEXT(2, 1, 1); }`,
    { stage: "task" },
  );
  assert.equal(code.match(/DispatchMesh/g).length, 1);
  assert.match(code, /skip\(\);\n {4}if \(hasDispatched\) \{\n {6}return;/);
});

const RAYS =
  "#extension GL_EXT_ray_tracing : require\nlayout(binding = 0) uniform accelerationStructureEXT scenes[2];\n";

test("ray tracing stages hand on structs", () => {
  const hit = toHlsl(
    `${RAYS} layout(location = 0) rayPayloadInEXT vec3 color; layout(location = 1) rayPayloadEXT bool isLit; hitAttributeEXT vec2 weights;
void main() { traceRayEXT(scenes[1], 4, 0xff, 0, 0, 1, gl_ObjectToWorldEXT[3], 0.1, gl_WorldRayDirectionEXT, gl_HitTEXT, 1);
color = vec3(weights, isLit ? gl_InstanceID : gl_InstanceCustomIndexEXT); }`,
    { stage: "closest-hit" },
  ).code;
  assert.match(
    hit,
    /\[shader\("closesthit"\)\]\nvoid main\(inout Payload\w* color, Attributes weights\)/,
  );
  assert.match(
    hit,
    /RayDesc ray = \{ ObjectToWorld4x3\(\)\[3\], 0\.1f, WorldRayDirection\(\), RayTCurrent\(\) \};/,
  );
  assert.match(hit, /TraceRay\(scenes\[1\], 4u, 255u, 0u, 0u, 1u, ray, isLit\);/);
  assert.match(hit, /isLit\.value \? int\(InstanceIndex\(\)\) : int\(InstanceID\(\)\)/);
  const anyHit = toHlsl(
    `${RAYS} void main() { if (gl_HitKindEXT == 1) ignoreIntersectionEXT; terminateRayEXT; }`,
    { stage: "any-hit" },
  );
  assert.match(anyHit.code, /IgnoreHit\(\);\n {2}\}\n {2}AcceptHitAndEndSearch\(\);/);
  const intersection = toHlsl(
    `${RAYS} hitAttributeEXT vec3 normal; void main() { normal = vec3(1); reportIntersectionEXT(2.0, 0); }`,
    { stage: "intersection" },
  );
  assert.match(intersection.code, /ReportHit\(2\.0f, 0u, normal\);/);
});

test("NVIDIA's older ray tracing finds its payload by location", () => {
  const { code } = toHlsl(
    `#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV scene; layout(location = 0) rayPayloadNV vec3 color; layout(location = 1) rayPayloadNV float shade;
void main() { traceNV(scene, 0, 0xff, 0, 0, 0, color, 0.1, vec3(1), 9.0, 1); }`,
    { stage: "ray-generation" },
  );
  assert.match(code, /TraceRay\(scene, .*, ray, shade\);/);
});

test("fragment interlock orders the resources", () => {
  const { code } = toHlsl(
    `#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in; layout(binding = 0, r32f) uniform image2D sums;
void main() { beginInvocationInterlockARB(); imageStore(sums, ivec2(0), imageLoad(sums, ivec2(0)) + 1.0); endInvocationInterlockARB(); }`,
    { stage: "fragment", shaderModel: "5.1" },
  );
  assert.match(code, /RasterizerOrderedTexture2D<float> sums/);
});

test("from Shader Model 6.7 on, a payload says who uses it", () => {
  const source = `${RAYS} struct Hit { float t; }; struct Path { Hit hit; int depth; }; rayPayloadInEXT Path path; void main() { path.depth++; }`;
  const { code } = toHlsl(source, { stage: "miss", shaderModel: "6.7" });
  assert.match(
    code,
    /struct \[raypayload\] Path \{\n {2}Hit hit : read\(caller, anyhit, closesthit, miss\) : write/,
  );
});
