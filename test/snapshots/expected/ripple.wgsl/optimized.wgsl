override rings: i32 = 3;

struct Drop {
  centre: vec2f,
  age: f32,
  period: i32,
}

@group(0) @binding(0) var<uniform> drops: array<Drop, 4>;

@fragment
fn ripple(@location(0) point: vec2f) -> @location(0) vec4f {
  var height = 0.0;
  var i = 0;
  loop {
    height += sin(distance(point, drops[i].centre) - drops[i].age) / f32(1 + rings % drops[i].period);
    let temp = i + 1;
    i = temp;
    continuing {
      break if temp >= rings;
    }
  }
  return select(vec4f(0.0, 0.0, -height, 1.0), vec4f(height), height > 0.0);
}
