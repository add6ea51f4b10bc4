@fragment
fn main(@location(0) start: f32) -> @location(0) f32 {
  var variable = 1.0;
  var variable_1 = 1.0;
  while variable_1 < start {
    let temp = variable + variable_1;
    variable = variable_1;
    variable_1 = temp;
  }
  return variable;
}
