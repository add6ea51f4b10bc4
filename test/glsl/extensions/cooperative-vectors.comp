#version 460
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Weights { float16_t numbers[]; } w;

void main() {
  coopvecNV<float16_t, 8> x; //: TypeVectorIdEXT half 8
  coopvecNV<float16_t, 16> y;
  coopVecLoadNV(x, w.numbers, 32); //: Store x (CooperativeVectorLoadNV w[0] 32)
  coopVecMatMulNV(y, x, gl_ComponentTypeFloat16NV, w.numbers, 64, gl_ComponentTypeFloat16NV, 16, 8,
    gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 16);
  //: Store y (CooperativeVectorMatrixMulNV x 0 w[0] 64 0 16 8 0 false 16)
  y = tanh(y + y); //: Store y (ExtInst "GLSL.std.450" Tanh (FAdd y y))
  y[1] = x[2]; //: Store y[1] x[2]
  coopVecStoreNV(y, w.numbers, 0); //: CooperativeVectorStoreNV w[0] 0 y
}
