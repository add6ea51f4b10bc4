#include <metal_stdlib>
using namespace metal;

struct Particle_stored {
  packed_float3 position;
  float life;
};

struct Counter {
  int count;
};

struct Particle {
  float3 position;
  float life;
};

[[max_total_threads_per_threadgroup(32)]]
kernel void main0(
  uint3 id [[thread_position_in_grid]],
  const device Particle_stored* particles [[buffer(0)]],
  device uint* alive [[buffer(1)]],
  device Counter& aliveCounter [[buffer(3)]],
  device uint* statistics [[buffer(2)]],
  texture2d<float, access::write> trails [[texture(0)]],
  constant uint* buffer_sizes [[buffer(30)]]
) {
  Particle result;
  if (id.x < buffer_sizes[0] / 16u) {
    result = Particle{float3(particles[id.x].position), particles[id.x].life};
  } else {
    result = Particle{};
  }
  if (!(result.life <= 0.0)) {
    uint temp = uint(atomic_fetch_add_explicit((device atomic_int*)&aliveCounter.count, 1, memory_order_relaxed));
    if (temp < buffer_sizes[1] / 4u) {
      alive[temp] = id.x;
    }
    uint temp_1 = as_type<uint>(result.life);
    if (1u < buffer_sizes[2] / 4u) {
      atomic_fetch_max_explicit((device atomic_uint*)&statistics[1], temp_1, memory_order_relaxed);
    }
    trails.write(float4(result.life), uint2(result.position.xy));
  }
}
