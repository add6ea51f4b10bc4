// Semantics in structs, a cbuffer with packoffset, mul, and a texture in a vertex shader.
cbuffer Patch : register(b0) {
  float4x4 toClip : packoffset(c0);
  float2 origin : packoffset(c4);
  float scale : packoffset(c4.w);
};
Texture2D<float> heights : register(t1);
SamplerState smooth : register(s2);

struct Vertex {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
};

Vertex main(uint index : SV_VertexID, float lift : LIFT) {
  Vertex vertex;
  vertex.uv = origin + float2(index & 15, index >> 4) / 15;
  float height = heights.SampleLevel(smooth, vertex.uv, 0) * scale + lift;
  vertex.position = mul(toClip, float4(vertex.uv.x, height, vertex.uv.y, 1));
  return vertex;
}
