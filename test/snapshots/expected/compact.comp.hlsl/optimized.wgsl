struct Particle {
  position: vec3f,
  life: f32,
}

struct StructuredBuffer_Particle {
  data: array<Particle>,
}

struct AppendStructuredBuffer_uint {
  data: array<u32>,
}

struct Counter {
  count: atomic<i32>,
}

struct RWByteAddressBuffer {
  data: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read> particles: StructuredBuffer_Particle;
@group(0) @binding(1) var<storage, read_write> alive: AppendStructuredBuffer_uint;
@group(0) @binding(4) var<storage, read_write> aliveCounter: Counter;
@group(0) @binding(2) var<storage, read_write> statistics: RWByteAddressBuffer;
@group(0) @binding(3) var trails: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if !(particles.data[id.x].life <= 0.0) {
    alive.data[u32(atomicAdd(&aliveCounter.count, 1))] = id.x;
    atomicMax(&statistics.data[1], bitcast<u32>(particles.data[id.x].life));
    textureStore(trails, vec2u(particles.data[id.x].position.xy), vec4f(particles.data[id.x].life));
  }
}
