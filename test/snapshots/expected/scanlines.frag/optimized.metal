#include <metal_stdlib>
using namespace metal;

struct Uniforms {
  float loop;
  float2 resolution;
};

struct FragmentInput {
  float2 target [[user(locn0)]];
};

struct FragmentOutput {
  float4 gl_FragColor [[color(0)]];
};

static float mod_float(float x, float y) {
  return x - y * floor(x / y);
}

fragment FragmentOutput main0(
  FragmentInput in [[stage_in]],
  float4 position [[position]],
  constant Uniforms& uniforms [[buffer(0)]],
  texture2d<float> texture [[texture(0)]],
  sampler texture_sampler [[sampler(0)]]
) {
  FragmentOutput out = {};
  out.gl_FragColor = texture.sample(texture_sampler, in.target + 0.5 / uniforms.resolution) - (mod_float(position.y + uniforms.loop, 2.0) < 1.0 ? 0.25 : 0.0);
  return out;
}
