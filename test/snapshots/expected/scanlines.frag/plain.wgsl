struct Uniforms {
  loop_1: f32,
  resolution: vec2f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var texture: texture_2d<f32>;
@group(0) @binding(257) var texture_sampler: sampler;

fn mod_f32(x: f32, y: f32) -> f32 {
  return x - y * floor(x / y);
}

@fragment
fn main(
  @location(0) target_1: vec2f,
  @builtin(position) frag_coord: vec4f,
) -> @location(0) vec4f {
  var filter_1: f32;
  if mod_f32(frag_coord.y + uniforms.loop_1, 2.0) < 1.0 {
    filter_1 = 0.25;
  }
  return textureSample(texture, texture_sampler, target_1 + 0.5 / uniforms.resolution) - filter_1;
}
