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

struct Light_1 {
  direction: vec3f,
  power: f32,
  isOn: bool,
}

@group(0) @binding(0) var<uniform> scene: Scene;

var<private> normal: vec3f;

fn inverse_mat2x2f(m: mat2x2f) -> mat2x2f {
  let rows = mat2x2f(vec2f(m[1].y, -m[1].x), vec2f(-m[0].y, m[0].x));
  let scale = 1.0 / determinant(m);
  return transpose(rows) * scale;
}

fn lit(direction: vec3f) -> f32 {
  return max(dot(normalize(normal), direction), 0.0);
}

fn lit_1(light: Light_1) -> f32 {
  if light.isOn {
    return light.power * lit(light.direction);
  } else {
    return 0.0;
  }
}

@fragment
fn main(@location(0) normal_in: vec3f) -> @location(0) vec4f {
  normal = normal_in;
  var color: vec3f;
  var sum = 0.0;
  for (var i = 0; i < 2; i++) {
    sum += scene.weights[i].x * lit_1(Light_1(scene.lights[i].direction, scene.lights[i].power, scene.lights[i].isOn != 0u));
  }
  color = TINTS[scene.preset] * sum;
  let temp = inverse_mat2x2f(mat2x2f(scene.spin[0].xy, scene.spin[1].xy)) * color.xz;
  color = vec3f(temp.y, color.y, temp.x);
  return vec4f(color, 1.0);
}
