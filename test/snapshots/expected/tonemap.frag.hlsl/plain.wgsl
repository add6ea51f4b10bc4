struct GlobalsBlock {
  exposure: f32,
}

struct Curve {
  white: f32,
}

struct FragmentOutput {
  @location(0) result: vec4f,
  @builtin(frag_depth) depth: f32,
}

@group(0) @binding(0) var<uniform> Globals: GlobalsBlock;
@group(0) @binding(1) var scene: texture_2d<f32>;

fn squared(value: f32) -> f32 {
  return value * value;
}

fn Curve_apply(self_1: Curve, x: vec3f) -> vec3f {
  return x * (1.0 + x / squared(self_1.white)) / (1.0 + x);
}

fn mainBody(position: vec4f, depth: ptr<function, f32>) -> vec4f {
  let temp = vec3i(vec2i(position.xy), 0).xy;
  let texel = select(vec4f(0.0), textureLoad(scene, temp, 0), 0u < textureNumLevels(scene) && all(vec2u(temp) < textureDimensions(scene, 0)));
  if texel.a < 0.0 {
    discard;
  }
  let curve = Curve(4.0);
  *depth = fract(texel.a % 3.0);
  return vec4f(clamp(Curve_apply(curve, texel.rgb * Globals.exposure), vec3f(0.0), vec3f(1.0)), 1.0 / Globals.exposure);
}

@fragment
fn main(@builtin(position) position: vec4f) -> FragmentOutput {
  var out: FragmentOutput;
  var depth: f32;
  out.result = mainBody(position, &depth);
  out.depth = depth;
  return out;
}
