struct PixelInput {
  float4 position : SV_Position;
  float2 seed : TEXCOORD0;
};

struct PixelOutput {
  float4 color : SV_Target0;
};

cbuffer Steps : register(b0) {
  int count : packoffset(c0);
  int mode : packoffset(c0.y);
};

bool advance(inout float2 z, PixelInput input) {
  if (dot(z, z) > 4.0f) {
    return false;
  }
  z = float2(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + input.seed;
  return true;
}

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float2 z = input.seed;
  int steps = 0;
  while (steps < count && advance(z, input)) {
    steps++;
  }
  float shade = 0.0f;
  for (int i = 0; i < 3; i++) {
    if (i == mode) {
      continue;
    }
    shade += z[i % 2];
  }
  do {
    shade *= 0.5f;
  } while (shade > 1.0f);
  switch (mode) {
    case 0: {
      shade = 1.0f - shade;
    }
    case 1: {
      output.color = (float4)shade;
      break;
    }
    default: {
      output.color = float4(z, float(steps), 1.0f);
      break;
    }
  }
  return output;
}
