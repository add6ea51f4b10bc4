// Writes JavaScript values into a buffer's bytes, where a reflected type says that they go.
import { FLOAT_FORMATS, smallFloatBits } from "../base/floats.js";
import { scalarSize, sizeOf } from "../reflect/data-types.js";
import type { DataType, MatrixType, ScalarName, StructType } from "../reflect/reflection.js";

/**
 * A struct is an object, or a list of its members. A vector, matrix or array is a list of its parts
 * or one flat list of its scalars, and a matrix goes column by column whatever its layout.
 */
export type BlockValue =
  | number
  | bigint
  | boolean
  | undefined
  | ArrayLike<BlockValue>
  | { readonly [member: string]: BlockValue };

type List = ArrayLike<BlockValue>;

const isList = (value: unknown): value is List =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));

const isSmallFloat = (name: string): name is keyof typeof FLOAT_FORMATS => name in FLOAT_FORMATS;

const isFlat = (list: List): boolean =>
  list.length > 0 && typeof list[0] !== "object" && list[0] !== undefined;

function scalarCount(type: DataType): number {
  switch (type.kind) {
    case "vector":
      return type.count;
    case "matrix":
      return type.columns * type.rows;
    case "array":
      return (type.count ?? 0) * scalarCount(type.element);
    case "struct":
      return type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
    default:
      return 1;
  }
}

/** How many elements of an array a list holds. */
const elementCount = (list: List, element: DataType): number =>
  isFlat(list) ? list.length / scalarCount(element) : list.length;

function memberValue(value: BlockValue, type: StructType, index: number): BlockValue {
  if (isList(value)) return value[index];
  const { name } = type.members[index];
  const isThere = typeof value === "object" && value !== null && Object.hasOwn(value, name);
  return isThere ? (value as Record<string, BlockValue>)[name] : undefined;
}

/** With as many elements as the value has, for an array at the end that has no count. */
export function byteLengthOf(type: DataType, value: BlockValue): number {
  if (type.kind === "array" && type.count === undefined && isList(value)) {
    return Math.ceil(elementCount(value, type.element)) * type.stride;
  }
  const last = type.kind === "struct" && type.members.at(-1);
  if (!last) return sizeOf(type);
  const end =
    last.offset + byteLengthOf(last.type, memberValue(value, type, type.members.length - 1));
  return Math.max(type.size, end);
}

const elementOffset = (
  { scalar, stride, rowMajor }: MatrixType,
  column: number,
  row: number,
): number =>
  rowMajor
    ? row * stride + column * scalarSize(scalar)
    : column * stride + row * scalarSize(scalar);

export class BlockWriter {
  /** The way to what is being written, for messages. */
  private readonly path: (string | number)[] = [];

  constructor(private readonly view: DataView) {}

  /** What is undefined is left as it is. */
  write(type: DataType, offset: number, value: BlockValue): void {
    if (value === undefined) return;
    if (type.kind === "scalar") return this.scalar(type.scalar, offset, value);
    if (type.kind === "address") return this.scalar("u64", offset, value);
    if (type.kind === "struct") return this.struct(type, offset, value);
    if (type.kind !== "vector" && type.kind !== "matrix" && type.kind !== "array") {
      this.refuse(`is a ${type.kind}, which has no bytes`);
    }
    if (!isList(value)) this.refuse("must be an array or a typed array");
    if (type.kind === "array") {
      const count = elementCount(value, type.element);
      if (count % 1 !== 0)
        this.refuse(
          `must have a multiple of ${scalarCount(type.element)} numbers, not ${value.length}`,
        );
      if (count > (type.count ?? count))
        this.refuse(`has room for ${type.count} elements, not ${count}`, RangeError);
      for (let i = 0, next = 0; i < count; i++) {
        this.path.push(i);
        if (isFlat(value)) next = this.flat(type.element, offset + i * type.stride, value, next);
        else this.write(type.element, offset + i * type.stride, value[i]);
        this.path.pop();
      }
      return;
    }
    const scalars = type.kind === "matrix" && !isFlat(value) ? this.columns(type, value) : value;
    if (scalars.length !== scalarCount(type)) {
      this.refuse(`must have ${scalarCount(type)} numbers, not ${scalars.length}`);
    }
    this.flat(type, offset, scalars, 0);
  }

  private columns({ rows }: MatrixType, columns: List): BlockValue[] {
    return Array.from(columns).flatMap((column) => {
      if (!isList(column) || column.length !== rows)
        this.refuse(`must have columns of ${rows} numbers`);
      return Array.from(column);
    });
  }

  private struct(type: StructType, offset: number, value: BlockValue): void {
    const { members } = type;
    if (typeof value !== "object" || value === null) this.refuse("must be an object");
    if (!isList(value)) {
      const unknown = Object.keys(value).find((key) => !members.some(({ name }) => name === key));
      if (unknown !== undefined) {
        this.refuse(
          `has no member '${unknown}'; it has ${members.map(({ name }) => name).join(", ")}`,
        );
      }
    } else if (value.length > members.length) {
      this.refuse(`has ${members.length} members, not ${value.length}`);
    }
    members.forEach((member, i) => {
      this.path.push(member.name || i);
      this.write(member.type, offset + member.offset, memberValue(value, type, i));
      this.path.pop();
    });
  }

  /** Takes the type's scalars from `list[next]` on, and gives the index after them. */
  private flat(type: DataType, offset: number, list: List, next: number): number {
    switch (type.kind) {
      case "vector":
        for (let i = 0; i < type.count; i++) {
          this.scalar(type.scalar, offset + i * scalarSize(type.scalar), list[next++]);
        }
        return next;
      case "matrix":
        for (let column = 0; column < type.columns; column++) {
          for (let row = 0; row < type.rows; row++) {
            this.scalar(type.scalar, offset + elementOffset(type, column, row), list[next++]);
          }
        }
        return next;
      case "array":
        for (let i = 0; i < (type.count ?? 0); i++) {
          next = this.flat(type.element, offset + i * type.stride, list, next);
        }
        return next;
      case "struct":
        for (const member of type.members) {
          next = this.flat(member.type, offset + member.offset, list, next);
        }
        return next;
      default:
        this.write(type, offset, list[next]);
        return next + 1;
    }
  }

  private scalar(scalar: ScalarName, offset: number, value: BlockValue): void {
    const { view } = this;
    if (value === undefined) return;
    if (typeof value !== "number" && typeof value !== "boolean" && typeof value !== "bigint") {
      this.refuse(
        `must hold numbers, not ${value === null ? "null" : `a value of type ${typeof value}`}`,
      );
    }
    if (scalar === "f32") view.setFloat32(offset, Number(value), true);
    else if (scalar === "f64") view.setFloat64(offset, Number(value), true);
    else if (isSmallFloat(scalar))
      this.word(scalarSize(scalar), offset, smallFloatBits(Number(value), FLOAT_FORMATS[scalar]));
    else if (scalar === "bool") view.setUint32(offset, value ? 1 : 0, true);
    else this.integer(scalar, offset, typeof value === "boolean" ? Number(value) : value);
  }

  private integer(scalar: ScalarName, offset: number, value: number | bigint): void {
    const size = scalarSize(scalar);
    const range = 256 ** size;
    const least = scalar[0] === "i" ? -range / 2 : 0;
    const isWhole = typeof value === "bigint" || Number.isInteger(value);
    if (!isWhole || value < least || value >= least + range) {
      this.refuse(`has the type ${scalar}, which cannot hold ${value}`, RangeError);
    }
    this.word(size, offset, value);
  }

  private word(size: number, offset: number, value: number | bigint): void {
    const { view } = this;
    if (size === 8) view.setBigUint64(offset, BigInt(value), true);
    else if (size === 4) view.setUint32(offset, Number(value), true);
    else if (size === 2) view.setUint16(offset, Number(value), true);
    else view.setUint8(offset, Number(value));
  }

  private refuse(problem: string, kind: ErrorConstructor = TypeError): never {
    const steps = this.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    const place = steps.join("").replace(/^\./, "");
    throw new kind(`${place ? `'${place}'` : "the block"} ${problem}`);
  }
}
