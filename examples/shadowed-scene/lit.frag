#version 300 es
precision highp float;

struct Lamp {
  vec3 position;
  vec3 color;
};

uniform Lamp lamps[2];
uniform vec3 sunDirection;
uniform vec3 tint;
uniform vec2 resolution;
uniform sampler2D map;
uniform highp sampler2DShadow shadowMap;
in vec3 worldPosition;
in vec3 worldNormal;
in vec2 mapCoord;
in vec4 shadowCoord;
out vec4 color;

void main() {
  vec3 normal = normalize(worldNormal);
  vec3 place = shadowCoord.xyz / shadowCoord.w * 0.5 + 0.5;
  float sunlit = texture(shadowMap, place - vec3(0.0, 0.0, 0.004));
  vec3 light = vec3(0.15 + 0.8 * sunlit * max(dot(normal, sunDirection), 0.0));
  for (int i = 0; i < lamps.length(); i++) {
    vec3 toLamp = lamps[i].position - worldPosition;
    light += lamps[i].color * max(dot(normal, normalize(toLamp)), 0.0) / dot(toLamp, toLamp);
  }
  // The picture fades towards its top.
  float fade = 1.0 - 0.4 * gl_FragCoord.y / resolution.y;
  color = vec4(fade * light * tint * texture(map, mapCoord).rgb, 1.0);
}
