#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint ROWS = 16;
layout(binding = 0) buffer Halves { float16_t halves[]; } h;
layout(binding = 1) buffer Sums { float sums[]; } s;
layout(binding = 2) buffer Words { uvec4 words[]; } w;
shared float tile[256];

#define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, ROWS, ROWS, gl_MatrixUse##use>
#define SUMS MATRIX(float, Accumulator)

SUMS twice(SUMS m) { return m + m; } //: ReturnValue (FAdd m m)

void main() {
  MATRIX(float16_t, A) a; //: TypeCooperativeMatrixKHR half 3 ROWS ROWS 0
  MATRIX(float16_t, B) b; //: TypeCooperativeMatrixKHR half 3 ROWS ROWS 1
  SUMS c = SUMS(0.5); //: ConstantComposite 0.5
  coopMatLoad(a, h.halves, 4, 16, gl_CooperativeMatrixLayoutRowMajor);
  //: Store a (CooperativeMatrixLoadKHR h[0][4] 0 16)
  coopMatLoad(b, w.words, 8, 2, gl_CooperativeMatrixLayoutColumnMajor);
  //: Store b (CooperativeMatrixLoadKHR w[0][8] 1 2)
  c = coopMatMulAdd(a, b, c); //: Store c (CooperativeMatrixMulAddKHR a b c)
  c = twice(c) * 3.0; //: MatrixTimesScalar (FunctionCall twice
  c = -c / c; //: Store c (FDiv (FNegate c) c)
  for (int i = 0; i < c.length(); i++) c[i] += 1.0; //: Store c[i] (FAdd c[i] 1)
  coopMatStore(c, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  //: CooperativeMatrixStoreKHR tile[0] c 0 16
  MATRIX(bfloat16_t, Accumulator) narrow = MATRIX(bfloat16_t, Accumulator)(c);
  //: FConvert c
  //: Capability BFloat16CooperativeMatrixKHR
  coopMatStore(SUMS(narrow), s.sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);

  MATRIX(int8_t, A) p = MATRIX(int8_t, A)(1);
  MATRIX(uint8_t, B) q = MATRIX(uint8_t, B)(2);
  MATRIX(int, Accumulator) r = MATRIX(int, Accumulator)(c); //: Store r (ConvertFToS c)
  r = coopMatMulAdd(p, q, r, gl_MatrixOperandsSaturatingAccumulation);
  //: CooperativeMatrixMulAddKHR p q r MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR|SaturatingAccumulationKHR
  coopMatStore(r - r, w.words, 0, 4, gl_CooperativeMatrixLayoutRowMajor);
}
