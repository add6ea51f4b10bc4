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

struct Light {
  float3 direction;
  float power;
  bool isOn;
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

static float lit(float3 direction, float3 normal) {
  return max(dot(normalize(normal), direction), 0.0);
}

static float lit_1(Light light, float3 normal) {
  return light.isOn ? light.power * lit(light.direction, normal) : 0.0;
}

static float2x2 inverse_float2x2(float2x2 m) {
  float2x2 rows = float2x2(float2(m[1].y, -m[1].x), float2(-m[0].y, m[0].x));
  float scale = 1.0 / determinant(m);
  return transpose(rows) * scale;
}

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  constant Scene& scene [[buffer(0)]]
) {
  float3 normal = in.normal;
  FragmentOutput out = {};
  float3 color;
  float sum = 0.0;
  for (int i = 0; i < 2; i++) {
    sum += scene.weights[i].x * lit_1(Light{
      float3(scene.lights[i].direction),
      scene.lights[i].power,
      scene.lights[i].isOn != 0u
    }, normal);
  }
  color = TINTS[scene.preset] * sum;
  color.zx = inverse_float2x2(float2x2(scene.spin[0].xy, scene.spin[1].xy)) * color.xz;
  out.color = float4(color, 1.0);
  return out;
}
