cutout.frag:9:39: warning: WebGPU needs the vertex shader to interpolate 'inSun' in the same way
    9 | layout(location = 1) centroid in vec3 inSun;
      |                                       ^^^^^ link sees to that
diagnostic(off, derivative_uniformity);

@group(0) @binding(0) var leaves: texture_2d<f32>;
@group(0) @binding(256) var leaves_sampler: sampler;
@group(0) @binding(1) var seasons: texture_2d_array<f32>;
@group(0) @binding(2) var nearest: sampler;
@group(0) @binding(3) var sun: texture_depth_2d;
@group(0) @binding(259) var sun_sampler: sampler_comparison;

@fragment
fn main(
  @location(0) uv: vec2f,
  @location(1) @interpolate(perspective, centroid) inSun: vec3f,
  @builtin(front_facing) front_facing: bool,
) -> @location(0) vec4f {
  var color: vec4f;
  let texel = textureSample(leaves, leaves_sampler, uv);
  color = texel;
  if color.a < 0.5 {
    discard;
  }
  if front_facing {
    color = vec4f(texel.rgb * textureSample(seasons, nearest, uv, 2).rgb, color.a);
  }
  color = vec4f(color.rgb * mix(0.3, 1.0, textureSampleCompare(sun, sun_sampler, inSun.xy, inSun.z)), color.a);
  return color;
}
