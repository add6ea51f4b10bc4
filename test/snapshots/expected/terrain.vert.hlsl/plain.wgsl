struct PatchBlock {
  toClip: mat4x4f,
  @size(12) origin: vec2f,
  scale: f32,
}

struct Vertex {
  position: vec4f,
  uv: vec2f,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@group(0) @binding(0) var<uniform> Patch: PatchBlock;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var smooth_1: sampler;

fn mainBody(index: u32, lift: f32) -> Vertex {
  var vertex: Vertex;
  vertex.uv = Patch.origin + vec2f(f32(index & 15u), f32(index >> 4u)) / 15.0;
  let height = textureSampleLevel(heights, smooth_1, vertex.uv, 0.0).x * Patch.scale + lift;
  vertex.position = vec4f(vertex.uv.x, height, vertex.uv.y, 1.0) * transpose(Patch.toClip);
  return vertex;
}

@vertex
fn main(
  @builtin(vertex_index) index: u32,
  @location(0) lift: f32,
) -> VertexOutput {
  var out: VertexOutput;
  let result = mainBody(index, lift);
  out.position = result.position;
  out.uv = result.uv;
  return out;
}
