/**
 * What the bundles call for `array.map`. V8's own gives a holey array once its caller is optimized,
 * and that then undoes the optimization of each function that meets the array.
 */
export function mapPacked(array, callback) {
  const { length } = array;
  // A literal has the exact size, where `push` would make room for seventeen.
  if (length === 1) return [callback(array[0], 0, array)];
  if (length === 2) return [callback(array[0], 0, array), callback(array[1], 1, array)];
  const results = [];
  // Quoted, because the build cannot see here that this is an array's `push`, which keeps its name.
  for (let i = 0; i < length; i++) results["push"](callback(array[i], i, array));
  return results;
}
