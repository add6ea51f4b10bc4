// A metallic-roughness BRDF: GGX, height-correlated Smith visibility and Schlick's Fresnel.
#pragma once

const float PI = 3.14159265;

struct Surface {
  vec3 normal;
  vec3 albedo;
  float roughness;
  float metallic;
};

float distribution(float nDotH, float alpha) {
  float alpha2 = alpha * alpha;
  float d = nDotH * nDotH * (alpha2 - 1.0) + 1.0;
  return alpha2 / (PI * d * d);
}

float visibility(float nDotV, float nDotL, float alpha) {
  float alpha2 = alpha * alpha;
  float fromView = nDotL * sqrt(nDotV * nDotV * (1.0 - alpha2) + alpha2);
  float fromLight = nDotV * sqrt(nDotL * nDotL * (1.0 - alpha2) + alpha2);
  return 0.5 / max(fromView + fromLight, 1e-5);
}

vec3 fresnel(vec3 f0, float cosine) {
  return f0 + (1.0 - f0) * pow(1.0 - cosine, 5.0);
}

// The share of light from `toLight` that leaves along `toEye`, with the cosine applied.
vec3 reflectance(Surface surface, vec3 toEye, vec3 toLight) {
  vec3 halfway = normalize(toEye + toLight);
  float nDotL = max(dot(surface.normal, toLight), 0.0);
  float nDotV = max(dot(surface.normal, toEye), 1e-4);
  float nDotH = max(dot(surface.normal, halfway), 0.0);
  float alpha = surface.roughness * surface.roughness;

  vec3 f0 = mix(vec3(0.04), surface.albedo, surface.metallic);
  vec3 f = fresnel(f0, clamp(dot(toEye, halfway), 0.0, 1.0));
  vec3 specular = f * distribution(nDotH, alpha) * visibility(nDotV, nDotL, alpha);
  vec3 diffuse = (1.0 - f) * (1.0 - surface.metallic) * surface.albedo / PI;
  return (diffuse + specular) * nDotL;
}
