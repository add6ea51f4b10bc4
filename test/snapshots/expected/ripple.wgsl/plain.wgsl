override rings: i32 = 3;

struct Drop {
  centre: vec2f,
  age: f32,
  period: i32,
}

@group(0) @binding(0) var<uniform> drops: array<Drop, 4>;

fn disturb(height: ptr<function, f32>, drop: Drop, point: vec2f) {
  *height += sin(distance(point, drop.centre) - drop.age) / f32(1 + rings % drop.period);
}

@fragment
fn ripple(@location(0) point: vec2f) -> @location(0) vec4f {
  var i = 0;
  var height: f32;
  loop {
    disturb(&height, drops[i], point);
    i++;
    continuing {
      break if i >= rings;
    }
  }
  return select(vec4f(0.0, 0.0, -height, 1.0), vec4f(height), height > 0.0);
}
