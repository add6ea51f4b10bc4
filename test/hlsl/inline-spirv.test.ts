import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "spirant";
import { testRefusals } from "../support/diagnostics.js";
import { valid } from "../support/spirv.js";
import { shader, testValues } from "./support.js";

const OPTIONS = { from: "hlsl", to: "spirv", stage: "compute", target: "vulkan1.3" } as const;

/** A test that the module is valid and has all the patterns, plain and optimized. */
function testText(name, source, patterns, options = {}) {
  test(name, () => {
    for (const optimize of [false, true]) {
      const text = disassemble(valid(compile(source, { ...OPTIONS, ...options, optimize }).code));
      for (const pattern of patterns) assert.match(text, pattern);
    }
  });
}

const POINTER = `template <uint S, typename T>
using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, S> >, T>;`;

testValues([
  [
    "a function stands for an instruction, of the core or of a set",
    [3, 4, 8, 4],
    "a[0] = ones(a[2] + 4); a[1] = most(a[1], a[3]); a[2] = lane(int2(a[0], 8), 1);",
    `[[vk::ext_instruction(205)]] int ones(int x);
template <typename T> [[vk::ext_instruction(42, "GLSL.std.450")]] T most(T x, T y);
[[vk::ext_instruction(81)]] int lane(int2 v, [[vk::ext_literal]] uint index);`,
  ],

  [
    "a pointer is a value",
    [1, 7, 7, 4],
    "int2 v = 0; Pointer<7, int> p = at(v, 1); put(p, 7); a[1] = v.y; a[2] = get(p);",
    `${POINTER} [[vk::ext_instruction(65)]] Pointer<7, int> at([[vk::ext_reference]] int2 v, uint i);
[[vk::ext_instruction(61)]] int get(Pointer<7, int> p); [[vk::ext_instruction(62)]] void store(Pointer<7, int> p, int x);
void put(Pointer<7, int> p, int x) { store(p, x); }`,
  ],
]);

testText(
  "capabilities and extensions come with the calls that are made",
  shader(
    "a[0] = clock(3).x;",
    `[[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock")]] [[vk::ext_instruction(5056)]] uint2 clock(uint scope);
[[vk::ext_capability(10)]] [[vk::ext_instruction(205)]] int unused(int x); int idle() { return unused(1); }`,
  ),
  [/ShaderClockKHR/, /"SPV_KHR_shader_clock"/, /OpReadClockKHR/, /^(?![^]*Float64)/],
);

testText(
  "a reference reaches a buffer through a function",
  shader(
    "a[1] = bump(a[0]);",
    `[[vk::ext_instruction(234)]] int add([[vk::ext_reference]] int p, uint scope, uint order, int x);
int bump([[vk::ext_reference]] inout int p) { return add(p, 1, 0, 10); }`,
  ),
  [/(%\w+) = OpAccessChain \S+ %a .*\n.*OpAtomicIAdd %int \1 /],
);

testText(
  "built-ins are variables, which share with system values",
  `[[vk::ext_builtin_input(24)]] static const uint3 groups; [[vk::ext_builtin_input(26)]] static const int3 group;
[[vk::ext_builtin_input(29)]] static const uint unused; RWStructuredBuffer<int> a;
[numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) { a[id.x] = groups.x + group.y; }`,
  [/BuiltIn NumWorkgroups/, /^(?![^]*WorkgroupId[^]*WorkgroupId\n)/, /^(?![^]*InvocationIndex)/],
);

testText(
  "outputs, decorations and modes of a pixel shader",
  `[[vk::ext_capability(5013), vk::ext_builtin_output(5014)]] static int stencil;
struct In { [[vk::ext_decorate(14)]] [[vk::ext_decorate(30, 5)]] float x : X; };
[[vk::ext_decorate_string(5635, "mine")]] Texture2D t;
[[vk::spvexecutionmode(5027)]] float4 main(In i, [[vk::ext_decorate(11, 18)]] int s : S) : SV_Target {
  vk::ext_execution_mode(4459, 32); vk::ext_execution_mode(4459, 16);
  stencil = s; return t[int2(i.x, 0)]; }`,
  [
    ...[/%x Flat/, /%x Location 5/, /%s BuiltIn SampleId/, /%t UserSemantic "mine"/],
    ...[/FragStencilRefEXT/, /StencilRefReplacingEXT/, /DenormPreserve 32/, /DenormPreserve 16/],
  ],
  { stage: "fragment" },
);

testText(
  "a cooperative matrix, under Vulkan's memory model",
  shader(
    "tile[0] = 1; Tile t; t.m = load(tile[0], 0, 16); store(shared_[0], t.m, 0, 16); shared_[1] = 2; store(shared_[2], splat(1), 0, 16);",
    `template <uint N> using C = vk::integral_constant<uint, N>;
using Matrix [[vk::ext_capability(6022), vk::ext_capability(5345)]] = vk::SpirvOpaqueType<4456, float, C<3>, C<16>, C<16>, C<2> >;
[[vk::ext_instruction(80)]] Matrix splat(float x);
struct Tile { Matrix m; }; groupshared float tile[256]; globallycoherent RWStructuredBuffer<float> shared_;
[[vk::ext_instruction(4457)]] Matrix load([[vk::ext_reference]] float p, uint layout, uint stride);
[[vk::ext_instruction(4458)]] void store([[vk::ext_reference]] float p, Matrix m, uint layout, uint stride);`,
  ),
  [
    /OpTypeCooperativeMatrixKHR %float %uint_3/,
    /OpMemoryModel Logical Vulkan/,
    /MakePointerAvailable/,
  ],
);

testText(
  "numbered types and storage classes, as reordering of rays uses them",
  `struct Payload { float hit; }; RaytracingAccelerationStructure scene; RWStructuredBuffer<float> a;
[[vk::ext_capability(5383), vk::ext_extension("SPV_NV_shader_invocation_reorder")]] [[vk::ext_type_def(1, 5281)]] void declare();
[[vk::ext_instruction(5260)]] void trace([[vk::ext_reference]] vk::ext_type<1> h, RaytracingAccelerationStructure s,
  uint flags, uint mask, uint offset, uint stride, uint miss, float3 o, float near, float3 d, float far, [[vk::ext_reference]] Payload p);
[[vk::ext_instruction(5279)]] void reorder([[vk::ext_reference]] vk::ext_type<1> h);
void sort(inout vk::ext_type<1> h) { reorder(h); }
void main() { declare(); vk::ext_type<1> h; [[vk::ext_storage_class(5338)]] Payload p = { 1 };
  trace(h, scene, 0, 255, 0, 0, 0, 0, 0, 1, 9, p); sort(h); a[0] = p.hit; }`,
  [/OpTypeHitObjectNV/, /%p = OpVariable \S+ RayPayloadKHR/, /OpHitObjectTraceRayNV .* %p\n/],
  { stage: "ray-generation" },
);

testText(
  "a pointer to a device address, and a descriptor of an inline type",
  shader(
    "a[0] = load(cast(1024), 2, 4).y + size(image, 0).x;",
    `${POINTER} struct S { int x, y; }; template <uint N> using L = vk::Literal<vk::integral_constant<uint, N> >;
using Image = vk::SpirvOpaqueType<25, float, L<1>, L<0>, L<0>, L<0>, L<1>, L<0> >; [[vk::binding(4)]] Image image;
[[vk::ext_instruction(103)]] int2 size(Image i, int level);
[[vk::ext_instruction(124)]] Pointer<5349, S> cast(uint64_t address);
[[vk::ext_instruction(61)]] S load(Pointer<5349, S> p, [[vk::ext_literal]] uint mask, [[vk::ext_literal]] uint alignment);`,
  ),
  [/OpLoad .* Aligned 4/, /%image Binding 4/],
);

const calling = (declaration, call) =>
  `${declaration}\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { ${call}; } //!`;

testRefusals(OPTIONS, [
  [calling("[[vk::ext_instruction(205)]] int f(int x, int y);", "f(1, 2)"), /takes 1 operands/],
  [calling("[[vk::ext_instruction(205)]] void f(int x);", "f(1)"), /BitCount has a result/],
  [calling("[[vk::ext_instruction(249)]] void f(int x);", "f(1)"), /cannot be an inline/],
  [calling("[[vk::ext_instruction(81)]] int f(int2 v, int i);", "f(1, 1)"), /must be a literal/],
  [calling("[[vk::ext_instruction(61)]] int f(int p);", "f(i)"), /needs a pointer/],
  [
    calling("[[vk::ext_instruction(81)]] int f(int2 v, [[vk::ext_literal]] int i);", "f(1, i)"),
    /must be a constant scalar/,
  ],
  [calling("", "vk::ext_type<3> t"), /no \[\[vk::ext_type_def/],
  [calling("", "vk::SpirvOpaqueType<205> t"), /declares no type/],
  [
    calling(
      "[[vk::ext_instruction(5056)]] uint2 f(uint scope); RWStructuredBuffer<uint> a;",
      "a[0] = f(3).x",
    ),
    /WebGPU|WGSL/,
    { to: "wgsl" },
  ],
]);
