#include <metal_stdlib>
using namespace metal;

struct FragmentInput {
  float2 uv [[user(locn0)]];
  float3 inSun [[user(locn1), centroid_perspective]];
};

struct FragmentOutput {
  float4 color [[color(0)]];
};

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  bool front_facing [[front_facing]],
  texture2d<float> leaves [[texture(0)]],
  sampler leaves_sampler [[sampler(0)]],
  texture2d_array<float> seasons [[texture(1)]],
  sampler nearest [[sampler(1)]],
  depth2d<float> sun [[texture(2)]],
  sampler sun_sampler [[sampler(2)]]
) {
  FragmentOutput out = {};
  out.color = leaves.sample(leaves_sampler, in.uv);
  if (out.color.a < 0.5) {
    discard_fragment();
  }
  if (front_facing) {
    out.color.rgb = out.color.rgb * seasons.sample(nearest, in.uv, 2u).rgb;
  }
  out.color.rgb = out.color.rgb * mix(0.3, 1.0, sun.sample_compare(sun_sampler, in.inSun.xy, in.inSun.z));
  return out;
}
