struct GlobalsBlock {
  exposure: f32,
}

struct FragmentOutput {
  @location(0) result: vec4f,
  @builtin(frag_depth) depth: f32,
}

@group(0) @binding(0) var<uniform> Globals: GlobalsBlock;
@group(0) @binding(1) var scene: texture_2d<f32>;

@fragment
fn main(@builtin(position) position: vec4f) -> FragmentOutput {
  var out: FragmentOutput;
  let temp = vec2i(position.xy);
  let texel = select(vec4f(0.0), textureLoad(scene, temp, 0), 0u < textureNumLevels(scene) && all(vec2u(temp) < textureDimensions(scene)));
  if texel.a < 0.0 {
    discard;
  }
  let temp_1 = texel.rgb * Globals.exposure;
  out.result = vec4f(clamp(temp_1 * (1.0 + temp_1 / 16.0) / (1.0 + temp_1), vec3f(0.0), vec3f(1.0)), 1.0 / Globals.exposure);
  out.depth = fract(texel.a % 3.0);
  return out;
}
