struct Vertex {
  float4 position;
  float2 uv;
};

struct VertexInput {
  float lift : LIFT0;
};

struct VertexOutput {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
};

cbuffer Patch : register(b0) {
  column_major float4x4 toClip : packoffset(c0);
  float2 origin : packoffset(c4);
  float scale : packoffset(c4.w);
};

Texture2D<float4> heights : register(t1);
SamplerState smooth : register(s2);

Vertex mainBody(uint index, float lift) {
  Vertex vertex = (Vertex)0;
  vertex.uv = origin + float2(float(index & 15u), float(index >> 4u)) / 15.0f;
  float height = heights.SampleLevel(smooth, vertex.uv, 0.0f).x * scale + lift;
  vertex.position = mul(toClip, float4(vertex.uv.x, height, vertex.uv.y, 1.0f));
  return vertex;
}

VertexOutput main(VertexInput input, uint index : SV_VertexID) {
  VertexOutput output = (VertexOutput)0;
  Vertex result = mainBody(index, input.lift);
  output.position = result.position;
  output.uv = result.uv;
  return output;
}
