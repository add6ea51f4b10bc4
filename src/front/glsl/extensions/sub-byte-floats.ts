// The floats of 4 and 6 bits. They come out of integers and go into wider floats, and are never in
// memory by themselves. SPIR-V's grammar has no encoding for them yet, so each is a struct that
// holds its exact value as a float, and plain instructions pack and unpack it. Any device runs that.
import { fail } from "../../../base/diagnostics.js";
import { binaryExponent, roundToEven } from "../../../base/floats.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import {
  BOOL,
  F32,
  isAggregate,
  isScalarOrVector,
  Member,
  structOf,
  Type,
  TypeKind,
  U32,
  U8,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { scalarsOf } from "../../../ir/values.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import {
  ADD,
  AND,
  type ByScalar,
  compare,
  componentWise,
  convert,
  LESS,
  MULTIPLY,
  OR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SUBTRACT,
} from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Precision } from "../../shared/tree.js";
import type { Special } from "../builtins/row.js";
import { callFunction, resolve } from "../expressions/calls.js";
import { construct, failConstruct } from "../expressions/constructors.js";
import { plainBinary } from "../expressions/operators.js";
import { asValue } from "../expressions/places.js";
import { element, field, length } from "../expressions/selections.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { typeNamed } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { type Arguments, special } from "./arguments.js";
import { type Family, unstorableTypes } from "./family.js";

interface Format {
  readonly name: string;
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** By count of numbers: the integers that they are packed into, lowest bits first. */
  readonly packings: Record<number, string>;
}

const SIX_BITS = { 4: "u8vec3", 8: "u16vec3", 16: "uvec3" };

const FORMATS: readonly Format[] = [
  {
    name: "e2m1",
    exponentBits: 2,
    fractionBits: 1,
    packings: { 2: "uint8_t", 4: "uint16_t", 8: "uint", 16: "uvec2" },
  },
  { name: "e2m3", exponentBits: 2, fractionBits: 3, packings: SIX_BITS },
  { name: "e3m2", exponentBits: 3, fractionBits: 2, packings: SIX_BITS },
];

const SINGLE_FRACTION_BITS = 23;
const SINGLE_BIAS = 127;
const MAX_LENGTH = 1024;

const widthOf = ({ exponentBits, fractionBits }: Format): number => 1 + exponentBits + fractionBits;
const biasOf = ({ exponentBits }: Format): number => 2 ** (exponentBits - 1) - 1;
/** The least number above zero. */
const stepOf = (format: Format): number => 2 ** (1 - biasOf(format) - format.fractionBits);

/** A scalar has a count of 0. */
const shapes = new Map<Type, readonly [Format, count: number]>();
const types = new Map<string, Type>();

function typeOf(format: Format, count: number): Type {
  const scalarName = `float${format.name}_t`;
  const name =
    count === 0
      ? scalarName
      : count > 1 && count < 5
        ? `f${format.name}vec${count}`
        : `vector<${scalarName}, ${count}>`;
  let type = types.get(name);
  if (type) return type;
  const held =
    count === 0 ? F32 : Object.assign(new Type(TypeKind.Array, typeOf(format, 0)), { count });
  types.set(name, (type = structOf(name, [new Member("", held, NOWHERE)])));
  shapes.set(type, [format, count]);
  unstorableTypes.add(type);
  return type;
}

export const isSubByteScalar = (type: Type): boolean => shapes.get(type)?.[1] === 0;

export function subByteVector(scalar: Type, count: number | undefined, position: Position): Type {
  if (count === undefined || count > MAX_LENGTH)
    fail(
      "unsupported-feature",
      `a vector of ${scalar.name} needs a constant length up to ${MAX_LENGTH}`,
      position,
    );
  return typeOf((shapes.get(scalar) as [Format, number])[0], count);
}

/** `floats` is a scalar or a vector of numbers that the format has. */
function wrapped(tree: TreeBuilder, type: Type, floats: Expression): Expression {
  const held = type.members[0].type;
  if (held === F32) return tree.construct(type, [floats]);
  const wrap = (number: Expression): Expression => tree.construct(held.element, [number]);
  return tree.construct(type, [
    held.count === 1 ? tree.construct(held, [wrap(floats)]) : tree.mapParts(floats, held, wrap),
  ]);
}

/** Any other value stays as it is. */
function unwrapped(tree: TreeBuilder, value: Expression): Expression {
  const count = shapes.get(value.type)?.[1];
  if (count === undefined) return value;
  const held = tree.member(value, 0);
  if (count < 2) return count === 0 ? held : tree.member(tree.part(held, 0), 0);
  return tree.mapParts(held, vectorOf(F32, count), (lane) => tree.member(lane, 0));
}

/** The nearest number that the format has, with ties to even. It has no infinity. */
function rounded(format: Format, value: number): number {
  const { exponentBits, fractionBits } = format;
  const largest = (2 - 2 ** -fractionBits) * 2 ** (2 ** exponentBits - 1 - biasOf(format));
  const size = Math.min(Math.abs(value) || 0, largest);
  const step = Math.max(2 ** (binaryExponent(size) - fractionBits), stepOf(format));
  return roundToEven(size / step) * step * (value < 0 || Object.is(value, -0) ? -1 : 1);
}

/** Integer instructions whose second operand is one number for every component. */
const withNumber = (
  tree: TreeBuilder,
  operator: ByScalar,
  words: Expression,
  number: number,
): Expression => componentWise(tree, operator, words, tree.filled(words.type, number));

/** From the lowest bits of each word. A normal number differs from a float's bits only in its bias. */
function decoded(tree: TreeBuilder, format: Format, codes: Expression): Expression {
  const { fractionBits } = format;
  const signAt = widthOf(format) - 1;
  const floats = withScalar(codes.type, F32);
  return tree.bind(codes, (code) =>
    tree.bind(withNumber(tree, AND, code, 2 ** signAt - 1), (size) => {
      const rebiased = withNumber(tree, ADD, size, (SINGLE_BIAS - biasOf(format)) << fractionBits);
      const normal = withNumber(tree, SHIFT_LEFT, rebiased, SINGLE_FRACTION_BITS - fractionBits);
      const small = withNumber(tree, MULTIPLY, convert(tree, size, F32), stepOf(format));
      const isSmall = compare(tree, LESS, size, tree.filled(size.type, 1 << fractionBits));
      const bits = tree.operation(Op.Select, code.type, [
        isSmall,
        tree.operation(Op.Bitcast, code.type, [small]),
        normal,
      ]);
      const sign = withNumber(tree, SHIFT_LEFT, withNumber(tree, SHIFT_RIGHT, code, signAt), 31);
      return tree.operation(Op.Bitcast, floats, [componentWise(tree, OR, bits, sign)]);
    }),
  );
}

function encoded(tree: TreeBuilder, format: Format, number: Expression): Expression {
  const { fractionBits } = format;
  return tree.bind(tree.operation(Op.Bitcast, U32, [number]), (bits) =>
    tree.bind(withNumber(tree, AND, bits, 2 ** 31 - 1), (size) => {
      const steps = withNumber(
        tree,
        MULTIPLY,
        tree.operation(Op.Bitcast, F32, [size]),
        1 / stepOf(format),
      );
      const shifted = withNumber(tree, SHIFT_RIGHT, size, SINGLE_FRACTION_BITS - fractionBits);
      const normal = withNumber(
        tree,
        SUBTRACT,
        shifted,
        (SINGLE_BIAS - biasOf(format)) << fractionBits,
      );
      const isSmall = compare(
        tree,
        LESS,
        shifted,
        tree.uint((SINGLE_BIAS - biasOf(format) + 1) << fractionBits),
      );
      const sign = withNumber(
        tree,
        SHIFT_LEFT,
        withNumber(tree, SHIFT_RIGHT, bits, 31),
        widthOf(format) - 1,
      );
      return componentWise(
        tree,
        OR,
        tree.operation(Op.Select, U32, [isSmall, convert(tree, steps, U32), normal]),
        sign,
      );
    }),
  );
}

/** Of the lanes whose `size` bits lie side by side, those that reach into `width` bits from `start`. */
function gathered(
  tree: TreeBuilder,
  lanes: readonly Expression[],
  size: number,
  start: number,
  width: number,
): Expression {
  const parts = lanes.flatMap((lane, i) => {
    const distance = i * size - start;
    if (distance <= -size || distance >= width) return [];
    return [
      distance === 0
        ? lane
        : withNumber(tree, distance < 0 ? SHIFT_RIGHT : SHIFT_LEFT, lane, Math.abs(distance)),
    ];
  });
  return parts.reduce((a, b) => componentWise(tree, OR, a, b));
}

const counted = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

const joined = (tree: TreeBuilder, parts: Expression[]): Expression =>
  parts.length === 1 ? parts[0] : tree.construct(vectorOf(parts[0].type, parts.length), parts);

function packingRows(format: Format, count: number, packed: Type): Special[] {
  const suffix = `Float${count}xf${format.name}EXT`;
  const width = widthOf(format);
  const wordWidth = packed.scalar.width;
  const type = typeOf(format, count);
  const unpack = (args: Arguments): Expression => {
    const { tree } = args;
    args.expect(1);
    return tree.bind(convert(tree, args.value(0, packed), U32), (whole) => {
      const words = counted(packed.count, (i) => tree.slice(whole, i, 1));
      const codes = counted(count, (i) => gathered(tree, words, wordWidth, i * width, width));
      return wrapped(tree, type, decoded(tree, format, joined(tree, codes)));
    });
  };
  const pack = (args: Arguments): Expression => {
    const { tree } = args;
    args.expect(1);
    return tree.bind(tree.member(args.value(0, type), 0), (lanes) =>
      tree.bindAll(
        counted(count, (i) => encoded(tree, format, tree.member(tree.part(lanes, i), 0))),
        (codes) =>
          convert(
            tree,
            joined(
              tree,
              counted(packed.count, (i) => gathered(tree, codes, width, i * wordWidth, wordWidth)),
            ),
            packed.scalar,
          ),
      ),
    );
  };
  return [
    special(`unpack${suffix}`, `EXT_float_${format.name}`, unpack),
    special(`pack${suffix}`, `EXT_float_${format.name}`, pack),
  ];
}

function extractRow(format: Format): Special {
  return special(`bitcastExtractf${format.name}EXT`, `EXT_float_${format.name}`, (args) => {
    const { tree } = args;
    args.expect(2);
    const { type } = args.all[0];
    if (type.scalar !== U8) args.refuse(0, "a uint8_t or a vector of them");
    const codes = componentWise(
      tree,
      SHIFT_RIGHT,
      convert(tree, args.value(0), U32),
      args.integer(1),
    );
    return wrapped(
      tree,
      typeOf(format, type === U8 ? 0 : type.count),
      decoded(tree, format, codes),
    );
  });
}

/** From numbers of its own format, and from constants. */
function constructSubByte(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  const [format, count] = shapes.get(type) as [Format, number];
  const parts = args.map((argument) => {
    if (shapes.get(argument.type)?.[0] === format) return unwrapped(tree, argument);
    const { value, type: given } = unwrapped(tree, argument);
    if (value === undefined || !isScalarOrVector(given) || given.scalar === BOOL)
      failConstruct(unit, type, args, "only a constant can be converted to it");
    const numbers = scalarsOf(value).map((each) => rounded(format, Number(each)));
    return tree.constant(withScalar(given, F32), given.count === 1 ? numbers[0] : numbers);
  });
  return wrapped(tree, type, construct(unit, vectorOf(F32, Math.max(count, 1)), parts));
}

const isSubByte = ({ type }: Expression): boolean => shapes.has(type);

export const subByteFloats = (): Family => ({
  extensions: FORMATS.map(({ name }) => [NOT_WEBGL, `EXT_float_${name}`]),
  types: FORMATS.flatMap((format) =>
    [0, 2, 3, 4].map(
      (count) =>
        [typeOf(format, count).name, `EXT_float_${format.name}`, typeOf(format, count)] as const,
    ),
  ),
  specials: FORMATS.flatMap((format) => [
    extractRow(format),
    ...Object.entries(format.packings).flatMap(([count, packed]) =>
      packingRows(format, Number(count), typeNamed(packed)),
    ),
  ]),

  construct(unit, type, args) {
    if (shapes.has(type)) return constructSubByte(unit, type, args);
    if (isAggregate(type) || !args.some(isSubByte)) return undefined;
    return construct(
      unit,
      type,
      args.map((each) => unwrapped(unit.tree, each)),
    );
  },

  element(unit, base, index) {
    return shapes.get(base.type)?.[1] ? element(unit, unit.tree.member(base, 0), index) : undefined;
  },

  field(unit, base, name) {
    const { tree } = unit;
    const [format, count] = shapes.get(base.type) ?? [];
    if (!format || !count) return undefined;
    const { components } = field(
      unit,
      tree.current(vectorOf(F32, Math.max(count, 2)), Precision.None),
      name,
    );
    if (components.length === 1) return element(unit, base, tree.int(components[0]));
    return wrapped(
      tree,
      typeOf(format, components.length),
      tree.swizzle(unwrapped(tree, base), components),
    );
  },

  method: (unit, base) =>
    shapes.get(base.type)?.[1] ? length(unit, unit.tree.member(base, 0)) : undefined,

  convert(unit, value, to) {
    const floats = unwrapped(unit.tree, value);
    const isWider = to.scalar.kind === TypeKind.Float && to === withScalar(floats.type, to.scalar);
    return isSubByte(value) && isWider ? convert(unit.tree, floats, to.scalar) : undefined;
  },

  binary(unit, token, a, b) {
    if (isSubByte(a) === isSubByte(b)) return undefined;
    const { scalar } = (isSubByte(a) ? b : a).type;
    if (scalar.kind !== TypeKind.Float) return undefined;
    const [x, y] = [a, b].map((each) => convert(unit.tree, unwrapped(unit.tree, each), scalar));
    return plainBinary(unit, token, x, y);
  },

  call(unit, { name, args, position }, declared) {
    if (!args.some(isSubByte)) return undefined;
    const call = {
      name,
      args: args.map((each) => asValue(unit.tree, unwrapped(unit.tree, each))),
      position,
    };
    return resolve(unit, call, declared) && callFunction(unit, call, declared);
  },
});
