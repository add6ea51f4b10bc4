#include <metal_stdlib>
using namespace metal;

struct GlobalsBlock {
  float exposure;
};

struct Curve {
  float white;
};

struct FragmentOutput {
  float4 result [[color(0)]];
  float depth [[depth(any)]];
};

static float squared(float value) {
  return value * value;
}

static float3 Curve_apply(Curve self, float3 x) {
  return x * (1.0 + x / squared(self.white)) / (1.0 + x);
}

static float4 mainBody(
  float4 position,
  thread float& depth,
  constant GlobalsBlock& Globals,
  texture2d<float> scene
) {
  int2 temp = int3(int2(position.xy), 0).xy;
  float4 texel = uint(0) < scene.get_num_mip_levels() && all(uint2(temp) < uint2(scene.get_width(uint(0)), scene.get_height(uint(0)))) ? scene.read(uint2(temp), uint(0)) : float4(0.0);
  if (texel.a < 0.0) {
    discard_fragment();
  }
  Curve curve = Curve{4.0};
  depth = fract(fmod(texel.a, 3.0));
  return float4(saturate(Curve_apply(curve, texel.rgb * Globals.exposure)), 1.0 / Globals.exposure);
}

fragment FragmentOutput main0(
  float4 position [[position]],
  constant GlobalsBlock& Globals [[buffer(0)]],
  texture2d<float> scene [[texture(0)]]
) {
  FragmentOutput out = {};
  float depth;
  out.result = mainBody(position, depth, Globals, scene);
  out.depth = depth;
  return out;
}
