#version 430

layout(local_size_x = 16) in;

layout(std430, binding = 0) readonly buffer Values {
  readonly uint values[];
} values;

layout(std430, binding = 1) buffer Totals {
  uint totals[16];
} totals;

shared uint bins[16];

void main() {
  uint lane = gl_LocalInvocationIndex;
  bins[lane] = 0u;
  barrier();
  for (uint i = lane;; i += 16u) {
    uint i_value = i;
    if (i_value >= uint(values.values.length())) {
      break;
    }
    atomicAdd(bins[bitfieldExtract(values.values[i_value], 4, 4)], 1u);
  }
  barrier();
  atomicAdd(totals.totals[lane], bins[lane]);
}
