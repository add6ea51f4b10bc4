#include <metal_stdlib>
using namespace metal;

struct PatchBlock {
  float4x4 toClip;
  float2 origin;
  array<char, 4> padding;
  float scale;
};

struct Vertex {
  float4 position;
  float2 uv;
};

struct VertexInput {
  float lift [[attribute(0)]];
};

struct VertexOutput {
  float4 position [[position]];
  float2 uv [[user(locn0)]];
};

static Vertex mainBody(
  uint index,
  float lift,
  constant PatchBlock& Patch,
  texture2d<float> heights,
  sampler smooth
) {
  Vertex vertex_1;
  vertex_1.uv = Patch.origin + float2(float(index & 15u), float(index >> 4u)) / 15.0;
  float height = heights.sample(smooth, vertex_1.uv, metal::level(0.0)).x * Patch.scale + lift;
  vertex_1.position = Patch.toClip * float4(vertex_1.uv.x, height, vertex_1.uv.y, 1.0);
  return vertex_1;
}

vertex VertexOutput main0(
  VertexInput in [[stage_in]],
  uint index [[vertex_id]],
  constant PatchBlock& Patch [[buffer(0)]],
  texture2d<float> heights [[texture(0)]],
  sampler smooth [[sampler(0)]]
) {
  VertexOutput out = {};
  Vertex result = mainBody(index, in.lift, Patch, heights, smooth);
  out.position = result.position;
  out.uv = result.uv;
  return out;
}
