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

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float2 z = input.seed;
  int steps = 0;
  while (true) {
    int steps_value = steps;
    bool result;
    if (steps_value < count) {
      float2 z_value = z;
      bool variable = false;
      if (dot(z_value, z_value) > 4.0f) {
        variable = false;
      } else {
        z = float2(z_value.x * z_value.x - z_value.y * z_value.y, 2.0f * z_value.x * z_value.y) + input.seed;
        variable = true;
      }
      result = variable;
    } else {
      result = false;
    }
    if (!result) {
      break;
    }
    steps = steps_value + 1;
  }
  float2 z_value = z;
  float temp = 0 == mode ? 0.0f : 0.0f + z_value.x;
  float temp_1 = 1 == mode ? temp : temp + z_value.y;
  float shade = 2 == mode ? temp_1 : temp_1 + z_value.x;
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
      output.color = float4(z_value, float(steps), 1.0f);
      break;
    }
  }
  return output;
}
