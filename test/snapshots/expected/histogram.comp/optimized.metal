#include <metal_stdlib>
using namespace metal;

struct Values {
  uint values[1];
};

struct Totals {
  array<uint, 16> totals;
};

constant uint SHIFT_given [[function_constant(3)]];
constant uint SHIFT = is_function_constant_defined(SHIFT_given) ? SHIFT_given : 4u;

[[max_total_threads_per_threadgroup(16)]]
kernel void main0(
  uint thread_index_in_threadgroup [[thread_index_in_threadgroup]],
  const device Values& values [[buffer(0)]],
  device Totals& totals [[buffer(1)]],
  constant uint* buffer_sizes [[buffer(30)]]
) {
  threadgroup array<uint, 16> bins;
  uint lane = thread_index_in_threadgroup;
  bins[lane] = 0u;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = lane;; i += 16u) {
    uint i_value = i;
    if (i_value >= buffer_sizes[0] / 4u) {
      break;
    }
    atomic_fetch_add_explicit((threadgroup atomic_uint*)&bins[extract_bits(values.values[i_value], SHIFT, 4u)], 1u, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  atomic_fetch_add_explicit((device atomic_uint*)&totals.totals[lane], bins[lane], memory_order_relaxed);
}
