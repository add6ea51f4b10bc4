struct Steps {
  count: i32,
  mode: i32,
}

@group(0) @binding(0) var<uniform> steps: Steps;

var<private> seed: vec2f;

fn advance(z: ptr<function, vec2f>) -> bool {
  if dot(*z, *z) > 4.0 {
    return false;
  }
  *z = vec2f((*z).x * (*z).x - (*z).y * (*z).y, 2.0 * (*z).x * (*z).y) + seed;
  return true;
}

@fragment
fn main(@location(0) seed_in: vec2f) -> @location(0) vec4f {
  seed = seed_in;
  var color: vec4f;
  var z = seed;
  var steps_1 = 0;
  while steps_1 < steps.count && advance(&z) {
    steps_1++;
  }
  var shade = 0.0;
  for (var i = 0; i < 3; i++) {
    if i == steps.mode {
      continue;
    }
    shade += z[i % 2];
  }
  loop {
    shade *= 0.5;
    continuing {
      break if !(shade > 1.0);
    }
  }
  switch steps.mode {
    case 0, 1 {
      if steps.mode == 0 {
        shade = 1.0 - shade;
      }
      color = vec4f(shade);
    }
    default {
      color = vec4f(z, f32(steps_1), 1.0);
    }
  }
  return color;
}
