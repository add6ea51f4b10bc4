struct Steps {
  count: i32,
  mode: i32,
}

@group(0) @binding(0) var<uniform> steps: Steps;

@fragment
fn main(@location(0) seed: vec2f) -> @location(0) vec4f {
  var color: vec4f;
  var z = seed;
  var steps_1 = 0;
  loop {
    let steps_value = steps_1;
    var result: bool;
    if steps_value < steps.count {
      let z_value = z;
      var variable: bool;
      if dot(z_value, z_value) > 4.0 {
        variable = false;
      } else {
        z = vec2f(z_value.x * z_value.x - z_value.y * z_value.y, 2.0 * z_value.x * z_value.y) + seed;
        variable = true;
      }
      result = variable;
    } else {
      result = false;
    }
    if !result {
      break;
    }
    steps_1 = steps_value + 1;
  }
  let z_value = z;
  let temp = select(0.0 + z_value.x, 0.0, 0 == steps.mode);
  let temp_1 = select(temp + z_value.y, temp, 1 == steps.mode);
  var shade = select(temp_1 + z_value.x, temp_1, 2 == steps.mode);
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
      color = vec4f(z_value, f32(steps_1), 1.0);
    }
  }
  return color;
}
