#include <metal_stdlib>
using namespace metal;

struct GlobalsBlock {
  float exposure;
};

struct FragmentOutput {
  float4 result [[color(0)]];
  float depth [[depth(any)]];
};

fragment FragmentOutput main0(
  float4 position [[position]],
  constant GlobalsBlock& Globals [[buffer(0)]],
  texture2d<float> scene [[texture(0)]]
) {
  FragmentOutput out = {};
  int2 temp = int2(position.xy);
  float4 texel = all(uint2(temp) < uint2(scene.get_width(), scene.get_height())) ? scene.read(uint2(temp)) : float4(0.0);
  if (texel.a < 0.0) {
    discard_fragment();
  }
  float3 temp_1 = texel.rgb * Globals.exposure;
  out.result = float4(saturate(temp_1 * (1.0 + temp_1 / 16.0) / (1.0 + temp_1)), 1.0 / Globals.exposure);
  out.depth = fract(fmod(texel.a, 3.0));
  return out;
}
