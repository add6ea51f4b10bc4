#ifdef SPEC_CONSTANT_3
static const uint SHIFT = SPEC_CONSTANT_3;
#else
static const uint SHIFT = 4u;
#endif

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> totals : register(u1);

groupshared uint bins[16];

uint values_count() {
  uint count;
  uint stride;
  values.GetDimensions(count, stride);
  return count;
}

uint extract_bits_uint(uint value, uint offset, uint count) {
  uint spare = 32u - count;
  return count != 0u ? (value << (spare - offset)) >> spare : 0u;
}

[numthreads(16, 1, 1)]
void main(uint localIndex : SV_GroupIndex) {
  uint lane = localIndex;
  bins[lane] = 0u;
  GroupMemoryBarrierWithGroupSync();
  for (uint i = lane;; i += 16u) {
    uint i_value = i;
    if (i_value >= values_count()) {
      break;
    }
    InterlockedAdd(bins[extract_bits_uint(values[i_value], SHIFT, 4u)], 1u);
  }
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(totals[lane], bins[lane]);
}
