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
  var result: Particle;
  if id.x < arrayLength(&particles.data) {
    result = particles.data[id.x];
  } else {
    result = Particle();
  }
  if !(result.life <= 0.0) {
    let temp = u32(atomicAdd(&aliveCounter.count, 1));
    if temp < arrayLength(&alive.data) {
      alive.data[temp] = id.x;
    }
    let temp_1 = bitcast<u32>(result.life);
    if 1u < arrayLength(&statistics.data) {
      atomicMax(&statistics.data[1], temp_1);
    }
    textureStore(trails, vec2u(result.position.xy), vec4f(result.life));
  }
}
