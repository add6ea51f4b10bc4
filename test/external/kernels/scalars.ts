// The numbers in a resource's bytes.
import { FLOAT_FORMATS, smallFloatBits, smallFloatFromBits } from "../../../src/base/floats.js";
import type { DataType } from "../../../src/reflect/reflection.js";

export interface Scalar {
  readonly offset: number;
  /** Such as "u8" or "f32". */
  readonly type: string;
  /** Of the innermost member that it is in. */
  readonly name: string;
}

export const sizeOf = (type: string) => (type === "bool" ? 4 : Number(/\d+/.exec(type)[0]) / 8);

export const isFloat = (type: string) => /^b?f/.test(type);

/** An array without a count goes on to `end`. */
export function scalarsOf(type: DataType, end: number): Scalar[] {
  const scalars: Scalar[] = [];
  function visit(type: DataType, offset: number, name: string) {
    const repeat = (count: number, stride: number, each: (offset: number) => void) => {
      for (let i = 0; i < count && offset + i * stride < end; i++) each(offset + i * stride);
    };
    const run = (start: number, count: number, scalar: string) => {
      for (let i = 0, size = sizeOf(scalar); i < count && start + (i + 1) * size <= end; i++)
        scalars.push({ offset: start + i * size, type: scalar, name });
    };
    if (type.kind === "scalar") run(offset, 1, type.scalar);
    else if (type.kind === "vector") run(offset, type.count, type.scalar);
    else if (type.kind === "matrix") {
      const [lines, length] = type.rowMajor ? [type.rows, type.columns] : [type.columns, type.rows];
      repeat(lines, type.stride, (start) => run(start, length, type.scalar));
    } else if (type.kind === "array")
      repeat(type.count ?? Infinity, type.stride, (start) => visit(type.element, start, name));
    else if (type.kind === "struct")
      for (const member of type.members) visit(member.type, offset + member.offset, member.name);
  }
  visit(type, 0, "");
  return scalars;
}

export function writeScalar(bytes: Buffer, { offset, type }: Scalar, value: number) {
  const size = sizeOf(type);
  if (type === "f32") bytes.writeFloatLE(value, offset);
  else if (type === "f64") bytes.writeDoubleLE(value, offset);
  else if (size === 8) bytes.writeBigUInt64LE(BigInt(value), offset);
  else {
    const bits = isFloat(type) ? smallFloatBits(value, FLOAT_FORMATS[type]) : value;
    bytes.writeUIntLE(bits % 256 ** size, offset, size);
  }
}

export function readScalar(bytes: Buffer, { offset, type }: Scalar): number | bigint {
  const size = sizeOf(type);
  if (type === "f32") return bytes.readFloatLE(offset);
  if (type === "f64") return bytes.readDoubleLE(offset);
  if (size === 8) return bytes.readBigUInt64LE(offset);
  const bits = bytes.readUIntLE(offset, size);
  return isFloat(type) ? smallFloatFromBits(bits, FLOAT_FORMATS[type]) : bits;
}
