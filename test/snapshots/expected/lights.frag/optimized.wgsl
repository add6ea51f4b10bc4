const TINTS = array<vec3f, 3>(
  vec3f(1.0, 0.5, 0.0),
  vec3f(0.0, 1.0, 0.0),
  vec3f(0.25),
);

struct Light {
  direction: vec3f,
  power: f32,
  isOn: u32,
}

struct Scene {
  lights: array<Light, 2>,
  weights: array<vec4f, 3>,
  spin: array<vec4f, 2>,
  preset: i32,
}

@group(0) @binding(0) var<uniform> scene: Scene;

fn inverse_mat2x2f(m: mat2x2f) -> mat2x2f {
  let rows = mat2x2f(vec2f(m[1].y, -m[1].x), vec2f(-m[0].y, m[0].x));
  let scale = 1.0 / determinant(m);
  return transpose(rows) * scale;
}

@fragment
fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
  var color: vec3f;
  let temp = TINTS[scene.preset] * (0.0 + scene.weights[0].x * select(0.0, scene.lights[0].power * max(dot(normalize(normal), scene.lights[0].direction), 0.0), scene.lights[0].isOn != 0u) + scene.weights[1].x * select(0.0, scene.lights[1].power * max(dot(normalize(normal), scene.lights[1].direction), 0.0), scene.lights[1].isOn != 0u));
  color = temp;
  let temp_1 = inverse_mat2x2f(mat2x2f(scene.spin[0].xy, scene.spin[1].xy)) * temp.xz;
  color = vec3f(temp_1.y, color.y, temp_1.x);
  return vec4f(color, 1.0);
}
