#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float16_t numbers[]; } d;
layout(buffer_reference, buffer_reference_align = 2) buffer Packed { float16_t scale; };

#define MATRIX(rows, use) coopmat<float16_t, gl_ScopeWorkgroup, rows, 32, gl_MatrixUse##use>

float16_t decode(const in Packed block, const in uint at[2], const in uint within[2]) {
  return block.scale * float16_t(within[1]);
}
float16_t larger(const in float16_t x, const in float16_t y) { return max(x, y); }
float16_t scaled(const in uint row, const in uint column, const in float16_t x, const in float16_t by) {
  return x * by;
}

void main() {
  tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV> shape =
    createTensorLayoutNV(2, gl_CooperativeMatrixClampModeConstantNV); //: TypeTensorLayoutNV 2 1
  shape = setTensorLayoutDimensionNV(shape, 64, 128); //: TensorLayoutSetDimensionNV shape 64 128
  shape = setTensorLayoutStrideNV(shape, 128, 1); //: TensorLayoutSetStrideNV shape 128 1
  shape = setTensorLayoutBlockSizeNV(shape, 1, 32); //: TensorLayoutSetBlockSizeNV shape 1 32
  shape = setTensorLayoutClampValueNV(shape, 7); //: TensorLayoutSetClampValueNV shape 7
  tensorViewNV<2, false, 1, 0> turned = createTensorViewNV(2, false, 1, 0);
  //: TypeTensorViewNV 2 false 1 0

  MATRIX(32, Accumulator) m, other;
  coopMatLoadTensorNV(m, d.numbers, 4, sliceTensorLayoutNV(shape, 0, 32, 8, 32), decode);
  //: CooperativeMatrixLoadTensorNV d[0][4] m (TensorLayoutSliceNV shape 0 32 8 32) None DecodeFunc decode
  coopMatReduceNV(other, m, gl_CooperativeMatrixReduceRowNV, larger);
  //: Store other (CooperativeMatrixReduceNV m Row larger
  coopMatPerElementNV(m, other, scaled, d.numbers[0]);
  //: Store m (CooperativeMatrixPerElementOpNV other scaled
  MATRIX(32, A) a = MATRIX(32, A)(m); //: CooperativeMatrixConvertNV m
  MATRIX(32, B) b;
  coopMatTransposeNV(b, m); //: Store b (CooperativeMatrixTransposeNV m)
  m = coopMatMulAdd(a, b, m);
  coopMatStoreTensorNV(m, d.numbers, 0, shape, turned);
  //: CooperativeMatrixStoreTensorNV d[0][0] m shape None TensorView turned
}
