struct PatchBlock {
  toClip: mat4x4f,
  @size(12) origin: vec2f,
  scale: f32,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@group(0) @binding(0) var<uniform> Patch: PatchBlock;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var smooth_1: sampler;

@vertex
fn main(
  @builtin(vertex_index) index: u32,
  @location(0) lift: f32,
) -> VertexOutput {
  var out: VertexOutput;
  let temp = Patch.origin + vec2f(f32(index & 15u), f32(index >> 4u)) / 15.0;
  let height = textureSampleLevel(heights, smooth_1, temp, 0.0).x * Patch.scale + lift;
  out.position = vec4f(temp.x, height, temp.y, 1.0) * transpose(Patch.toClip);
  out.uv = temp;
  return out;
}
