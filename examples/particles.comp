// One step of an N-body simulation. Each workgroup reads the bodies through shared memory.
#version 450

#define TILE 64
layout(local_size_x = TILE) in;

layout(constant_id = 0) const float SOFTENING = 0.01;

struct Body {
  vec3 position;
  float mass;
  vec3 velocity;
};

layout(std430, binding = 0) readonly buffer Before { Body before[]; };
layout(std430, binding = 1) buffer After { Body after[]; };
layout(std430, binding = 2) buffer Statistics { uint escaped; };
layout(binding = 3) uniform Settings {
  uint count;
  float timeStep;
  float gravity;
  float bounds;
} settings;

shared vec4 tile[TILE];

vec3 pull(vec3 position, vec4 other) {
  vec3 offset = other.xyz - position;
  float inverseDistance = inversesqrt(dot(offset, offset) + SOFTENING);
  return offset * other.w * inverseDistance * inverseDistance * inverseDistance;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  Body body = before[min(index, settings.count - 1)];

  vec3 acceleration = vec3(0.0);
  for (uint first = 0; first < settings.count; first += TILE) {
    uint source = first + gl_LocalInvocationIndex;
    tile[gl_LocalInvocationIndex] =
      source < settings.count ? vec4(before[source].position, before[source].mass) : vec4(0.0);
    barrier();
    for (int i = 0; i < TILE; i++) acceleration += pull(body.position, tile[i]);
    barrier();
  }
  if (index >= settings.count) return;

  body.velocity += acceleration * settings.gravity * settings.timeStep;
  body.position += body.velocity * settings.timeStep;
  if (any(greaterThan(abs(body.position), vec3(settings.bounds)))) atomicAdd(escaped, 1);
  after[index] = body;
}
