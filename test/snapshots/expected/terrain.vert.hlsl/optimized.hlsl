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

VertexOutput main(VertexInput input, uint index : SV_VertexID) {
  VertexOutput output = (VertexOutput)0;
  float2 temp = origin + float2(float(index & 15u), float(index >> 4u)) / 15.0f;
  float height = heights.SampleLevel(smooth, temp, 0.0f).x * scale + input.lift;
  output.position = mul(toClip, float4(temp.x, height, temp.y, 1.0f));
  output.uv = temp;
  return output;
}
