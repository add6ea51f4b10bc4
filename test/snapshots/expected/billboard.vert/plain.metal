#include <metal_stdlib>
using namespace metal;

struct Camera {
  float4x4 projection;
  float3x4 view;
};

struct Sprite {
  float2 size;
  float spacing;
};

struct VertexInput {
  float3 centre [[attribute(0)]];
  float2 corner [[attribute(1)]];
};

struct VertexOutput {
  float4 position [[position]];
  float2 uv [[user(locn0)]];
};

vertex VertexOutput main0(
  VertexInput in [[stage_in]],
  uint instance_id [[instance_id]],
  constant Camera& camera [[buffer(0)]],
  constant Sprite& sprite [[buffer(1)]]
) {
  VertexOutput out = {};
  float3 eye = float4(in.centre + sprite.spacing * float(int(instance_id)), 1.0) * camera.view;
  eye.xy += in.corner * sprite.size;
  out.uv = in.corner * 0.5 + 0.5;
  out.position = camera.projection * float4(eye, 1.0);
  return out;
}
