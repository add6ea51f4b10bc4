#version 460
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_NV_compute_shader_derivatives : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_64bit_indexing : require
#extension GL_EXT_spec_constant_composites : require
#extension GL_EXT_abort : require
#pragma shader_64bit_indexing
//: ExecutionMode main Shader64BitIndexingEXT
layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
//: ExecutionMode main DerivativeGroupQuadsKHR
layout(constant_id = 0) const float SCALE = 2.0;
const float SCALES[2] = float[2](SCALE, 1.0); //: SpecConstantComposite SCALE 1
layout(binding = 0) buffer Data { f16vec2 pair; float numbers[]; } d;

void main() {
  uvec4 peers = subgroupPartitionNV(gl_SMIDNV); //: GroupNonUniformPartitionEXT gl_SMIDNV
  float x = dFdx(d.numbers[0]) * SCALES[gl_WarpIDNV];
  x = subgroupPartitionedExclusiveAddNV(x, peers);
  //: Store x (GroupNonUniformFAdd 3 PartitionedExclusiveScanEXT x peers)
  f16vec2 h = f16vec2(x);
  atomicMax(d.pair, h); //: AtomicFMaxEXT d[0] 1 0 h
  int64_t end = d.numbers.length64();
  d.numbers[end - 1] = x; //: Store d[1][(ISub end 1)] x
  if (x < 0.0) abortEXT("x is %f", x); //: AbortKHR
}
