#include <metal_stdlib>
using namespace metal;

struct PatchBlock {
  float4x4 toClip;
  float2 origin;
  array<char, 4> padding;
  float scale;
};

struct VertexInput {
  float lift [[attribute(0)]];
};

struct VertexOutput {
  float4 position [[position]];
  float2 uv [[user(locn0)]];
};

vertex VertexOutput main0(
  VertexInput in [[stage_in]],
  uint index [[vertex_id]],
  constant PatchBlock& Patch [[buffer(0)]],
  texture2d<float> heights [[texture(0)]],
  sampler smooth [[sampler(0)]]
) {
  VertexOutput out = {};
  float2 temp = Patch.origin + float2(float(index & 15u), float(index >> 4u)) / 15.0;
  float height = heights.sample(smooth, temp, metal::level(0.0)).x * Patch.scale + in.lift;
  out.position = Patch.toClip * float4(temp.x, height, temp.y, 1.0);
  out.uv = temp;
  return out;
}
