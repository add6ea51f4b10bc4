#version 460
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint words[]; } d;

void main() {
  fcoopmatNV<16, gl_ScopeSubgroup, 16, 8> a; //: TypeCooperativeMatrixNV half 3 16 8
  fcoopmatNV<16, gl_ScopeSubgroup, 8, 8> b;
  fcoopmatNV<32, gl_ScopeSubgroup, 16, 8> c = fcoopmatNV<32, gl_ScopeSubgroup, 16, 8>(0.0);
  coopMatLoadNV(a, d.words, 0, 8, false); //: Store a (CooperativeMatrixLoadNV d[0][0] 8 false)
  coopMatLoadNV(b, d.words, 64, 8, true); //: Store b (CooperativeMatrixLoadNV d[0][64] 8 true)
  c = coopMatMulAddNV(a, b, c); //: Store c (CooperativeMatrixMulAddNV a b c)
  icoopmatNV<32, gl_ScopeSubgroup, 16, 8> whole = icoopmatNV<32, gl_ScopeSubgroup, 16, 8>(c);
  //: ConvertFToS c
  ucoopmatNV<8, gl_ScopeSubgroup, 8, 8> bytes; //: TypeCooperativeMatrixNV uchar 3 8 8
  uint copies[bytes.length()]; //: SpecConstantOp CooperativeMatrixLengthNV
  copies[0] = uint(bytes[0]);
  d.words[0] = copies[d.words[1]];
  coopMatStoreNV(whole, d.words, 1, 8, false); //: CooperativeMatrixStoreNV d[0][1] whole 8 false
}
