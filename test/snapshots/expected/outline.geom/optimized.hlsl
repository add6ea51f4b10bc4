struct GeometryInput {
  float4 position : SV_Position;
  float heights : TEXCOORD0;
};

struct GeometryOutput {
  float4 position : SV_Position;
  float height : TEXCOORD0;
};

[maxvertexcount(4)]
void main(triangle GeometryInput input[3], inout LineStream<GeometryOutput> stream) {
  GeometryOutput output = (GeometryOutput)0;
  output.height = input[0].heights;
  output.position = input[0].position;
  stream.Append(output);
  output.height = input[1].heights;
  output.position = input[1].position;
  stream.Append(output);
  output.height = input[2].heights;
  output.position = input[2].position;
  stream.Append(output);
  output.height = input[0].heights;
  output.position = input[0].position;
  stream.Append(output);
  stream.RestartStrip();
}
