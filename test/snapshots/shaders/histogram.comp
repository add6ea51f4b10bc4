#version 450
// Shared memory, barriers, atomics, a run-time array and a specialization constant.
layout(local_size_x = 16) in;
layout(constant_id = 3) const uint SHIFT = 4;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Totals { uint totals[16]; };

shared uint bins[16];

void main() {
  uint lane = gl_LocalInvocationIndex;
  bins[lane] = 0;
  barrier();
  for (uint i = lane; i < values.length(); i += gl_WorkGroupSize.x) {
    atomicAdd(bins[bitfieldExtract(values[i], int(SHIFT), 4)], 1);
  }
  barrier();
  atomicAdd(totals[lane], bins[lane]);
}
