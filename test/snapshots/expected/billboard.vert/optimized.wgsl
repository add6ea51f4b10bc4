struct Camera {
  projection: mat4x4f,
  view: mat3x4f,
}

struct Sprite {
  size: vec2f,
  spacing: f32,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(255) var<uniform> sprite: Sprite;

@vertex
fn main(
  @location(0) centre: vec3f,
  @location(1) corner: vec2f,
  @builtin(instance_index) instance_index: u32,
) -> VertexOutput {
  var out: VertexOutput;
  let temp = transpose(camera.view) * vec4f(centre + sprite.spacing * f32(i32(instance_index)), 1.0);
  out.uv = corner * 0.5 + 0.5;
  out.position = camera.projection * vec4f(vec3f(temp.xy + corner * sprite.size, temp.z), 1.0);
  return out;
}
