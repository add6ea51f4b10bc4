// Physically based shading with a normal map, point lights and a filtered sun shadow.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "lib/brdf.glsl"
#include "lib/camera.glsl"

#ifndef LIGHTS
#define LIGHTS 8
#endif

struct PointLight {
  vec3 position;
  float range;
  vec3 color;
};

layout(set = 0, binding = 1) uniform Lighting {
  mat4 sunProjection;
  vec3 sunDirection;
  vec3 sunColor;
  uint count;
  PointLight lights[LIGHTS];
} lighting;
layout(set = 0, binding = 2) uniform sampler2DShadow sunShadow;

layout(set = 1, binding = 0) uniform Material {
  vec4 tint;
  float roughness;
  float metallic;
  float alphaCutoff;
} material;
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(set = 1, binding = 2) uniform sampler2D normalMap;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec4 color;

vec3 mappedNormal() {
  vec3 n = normalize(worldNormal);
  vec3 t = normalize(worldTangent.xyz - n * dot(n, worldTangent.xyz));
  mat3 frame = mat3(t, cross(n, t) * worldTangent.w, n);
  return normalize(frame * (texture(normalMap, uv).xyz * 2.0 - 1.0));
}

float sunlight() {
  vec4 clip = lighting.sunProjection * vec4(worldPosition, 1.0);
  vec3 coord = vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w - 0.002);
  vec2 texel = 1.0 / vec2(textureSize(sunShadow, 0));
  float lit = 0.0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      lit += texture(sunShadow, coord + vec3(vec2(x, y) * texel, 0.0));
    }
  }
  return lit / 9.0;
}

void main() {
  vec4 base = texture(albedoMap, uv) * material.tint;
  Surface surface = Surface(mappedNormal(), base.rgb, material.roughness, material.metallic);
  vec3 toEye = normalize(camera.position - worldPosition);

  vec3 radiance = 0.03 * base.rgb;
  radiance += reflectance(surface, toEye, -lighting.sunDirection) * lighting.sunColor * sunlight();
  for (uint i = 0; i < min(lighting.count, LIGHTS); i++) {
    vec3 toLight = lighting.lights[i].position - worldPosition;
    float reach = length(toLight);
    if (reach > lighting.lights[i].range) continue;
    float window = 1.0 - pow(reach / lighting.lights[i].range, 4.0);
    float falloff = window * window / (reach * reach + 0.01);
    radiance += reflectance(surface, toEye, toLight / reach) * lighting.lights[i].color * falloff;
  }

#ifdef FOG
  radiance = mix(vec3(0.5, 0.6, 0.7), radiance, exp(-0.02 * distance(camera.position, worldPosition)));
#endif

  if (base.a < material.alphaCutoff) discard;
  color = vec4(1.0 - exp(-radiance * camera.exposure), base.a);
}
