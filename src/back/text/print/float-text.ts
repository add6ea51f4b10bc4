import { roundToWidth } from "../../../base/floats.js";

const LARGEST_F16 = 65504;
const LARGEST_F32 = 3.4028234663852886e38;

/** Up to here a whole number is written out in full. */
const LARGEST_PLAIN = 1e7;

function shortestEquivalent(value: number, width: number): number {
  if (width === 64) return value;
  const largest = width === 16 ? LARGEST_F16 : LARGEST_F32;
  // Fewer digits than these need no try of their own: they show as trailing zeros.
  for (let digits = width === 16 ? 3 : 6; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    // Compilers refuse a literal above the largest float, even one that would round down to it.
    if (roundToWidth(candidate, width) !== value || Math.abs(candidate) > largest) continue;
    // Tint and glslang cut a half's literal toward zero, so it must not lie on that side.
    if (width === 32 || Math.abs(candidate) >= Math.abs(value)) return candidate;
  }
}

/** The shortest literal that reads back as this finite float. It has a point or an exponent. */
export function floatText(value: number, width: number): string {
  if (Number.isInteger(value) && Math.abs(value) < LARGEST_PLAIN) {
    return Object.is(value, -0) ? "-0.0" : `${value}.0`;
  }
  const shortest = shortestEquivalent(value, width);
  const size = Math.abs(shortest);
  if (size >= 1e-4 && size < LARGEST_PLAIN) return String(shortest);
  const scientific = shortest.toExponential().replace("+", "");
  const plain = Number.isInteger(shortest) ? `${shortest}.0` : String(shortest);
  return size < 1e21 && plain.length <= scientific.length ? plain : scientific;
}
