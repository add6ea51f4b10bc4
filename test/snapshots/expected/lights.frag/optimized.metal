#include <metal_stdlib>
using namespace metal;

struct Light_stored {
  packed_float3 direction;
  float power;
  uint isOn;
  array<char, 12> padding;
};

struct Scene {
  array<Light_stored, 2> lights;
  array<float4, 3> weights;
  array<float4, 2> spin;
  int preset;
};

struct FragmentInput {
  float3 normal [[user(locn0)]];
};

struct FragmentOutput {
  float4 color [[color(0)]];
};

constant array<float3, 3> TINTS = {
  float3(1.0, 0.5, 0.0),
  float3(0.0, 1.0, 0.0),
  float3(0.25)
};

static float2x2 inverse_float2x2(float2x2 m) {
  float2x2 rows = float2x2(float2(m[1].y, -m[1].x), float2(-m[0].y, m[0].x));
  float scale = 1.0 / determinant(m);
  return transpose(rows) * scale;
}

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  constant Scene& scene [[buffer(0)]]
) {
  FragmentOutput out = {};
  float3 color;
  float3 temp = TINTS[scene.preset] * (0.0 + scene.weights[0].x * (scene.lights[0].isOn != 0u ? scene.lights[0].power * max(dot(normalize(in.normal), float3(scene.lights[0].direction)), 0.0) : 0.0) + scene.weights[1].x * (scene.lights[1].isOn != 0u ? scene.lights[1].power * max(dot(normalize(in.normal), float3(scene.lights[1].direction)), 0.0) : 0.0));
  color = temp;
  color.zx = inverse_float2x2(float2x2(scene.spin[0].xy, scene.spin[1].xy)) * temp.xz;
  out.color = float4(color, 1.0);
  return out;
}
