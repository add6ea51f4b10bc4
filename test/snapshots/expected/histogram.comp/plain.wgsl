@id(3) override SHIFT: u32 = 4u;

struct Values {
  values: array<u32>,
}

struct Totals {
  totals: array<atomic<u32>, 16>,
}

@group(0) @binding(0) var<storage, read> values: Values;
@group(0) @binding(1) var<storage, read_write> totals: Totals;

var<workgroup> bins: array<atomic<u32>, 16>;

@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) local_invocation_index: u32) {
  var SHIFT_value = SHIFT;
  let lane = local_invocation_index;
  atomicStore(&bins[lane], 0u);
  workgroupBarrier();
  for (var i = lane; i < arrayLength(&values.values); i += 16u) {
    atomicAdd(&bins[extractBits(values.values[i], SHIFT_value, 4u)], 1u);
  }
  workgroupBarrier();
  atomicAdd(&totals.totals[lane], atomicLoad(&bins[lane]));
}
