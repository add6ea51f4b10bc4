// A Julia set whose seed circles the origin, with smooth colouring.
struct Frame {
  resolution: vec2f,
  time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const STEPS = 120;

fn square(z: vec2f) -> vec2f {
  return vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y);
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let angle = 2.9 + 0.15 * sin(0.3 * frame.time);
  let seed = 0.7885 * vec2(cos(angle), sin(angle));
  var z = (2 * pixel.xy - frame.resolution) / frame.resolution.y;
  for (var i = 0; i < STEPS; i++) {
    z = square(z) + seed;
    if dot(z, z) > 64 {
      let escape = sqrt((f32(i) + 3 - log2(log2(dot(z, z)))) / STEPS);
      return vec4(escape * (1.1 + 0.7 * cos(vec3(3.6, 4.2, 5.2) + 6 * escape)), 1);
    }
  }
  return vec4(0.02, 0.02, 0.05, 1);
}
