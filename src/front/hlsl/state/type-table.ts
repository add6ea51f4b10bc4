// Makes each type once. Those that owe nothing to a module are kept for later compiles.
import { lazy } from "../../../base/lazy.js";
import { extended } from "../../../base/lists.js";
import { NOWHERE } from "../../../base/sources.js";
import type { Module } from "../../../ir/module.js";
import {
  BOOL,
  F32,
  I32,
  intType,
  matrixOf,
  Member,
  RAY_QUERY,
  structOf,
  type Type,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { type NumericName, numericNames, SCALARS } from "../syntax/numeric-names.js";
import { Family, type ObjectKind } from "../syntax/objects.js";
import { Form, HlslType, isFloat } from "./types.js";

const voidType = lazy(() => new HlslType(Form.Other, "void", VOID));
const stringType = lazy(() => new HlslType(Form.Other, "string", VOID));

function scalarOf(rank: number, ir: Type): HlslType {
  const type = new HlslType(Form.Scalar, SCALARS[rank][0], ir);
  type.rank = rank;
  type.isMinimum = type.name.startsWith("min");
  type.isRelaxed = type.isMinimum && ir.width === 32;
  return type;
}

const scalars = lazy(() => SCALARS.map(([, ir], rank) => scalarOf(rank, ir)));

/** With 16-bit types, `half` is `float16_t`, but the minimum-precision types stay their own. */
const narrowScalars = lazy(() =>
  scalars().map((wide, rank) => {
    const narrow = SCALARS[rank][2];
    if (!narrow) return wide;
    return wide.isMinimum ? scalarOf(rank, narrow) : scalars()[rank - 1];
  }),
);

/** For each scalar of the IR, the one here that is neither relaxed nor `half`. */
const plainScalars = lazy(() => new Map(scalars().map((type) => [type.ir, type])));

function shaped(form: Form, scalar: HlslType, rows: number, columns: number, ir: Type): HlslType {
  const name = scalar.name + (form === Form.Matrix ? `${rows}x${columns}` : columns);
  const type = new HlslType(form, name, ir);
  type.scalar = scalar;
  type.rows = rows;
  type.columns = columns;
  type.size = rows * columns;
  return type;
}

/** An outer dimension is written in front of the inner ones. */
function arrayName({ name }: HlslType, count: number): string {
  const size = `[${count || ""}]`;
  return name.endsWith("]") ? name.replace(/(?:\[\d*\])*$/, `${size}$&`) : name + size;
}

export class TypeTable {
  readonly void = voidType();
  readonly string = stringType();
  readonly bool = this.scalarFor(BOOL);
  readonly int = this.scalarFor(I32);
  readonly uint = this.scalarFor(U32);
  readonly float = this.scalarFor(F32);
  private readonly scalars: readonly HlslType[];

  private ticketStruct: Type | undefined = undefined;
  /** By their elements. */
  private objects: Map<HlslType, HlslType[]> | undefined = undefined;
  private ids: Map<object, number> | undefined = undefined;
  private byKey: Map<string, HlslType> | undefined = undefined;

  constructor(
    private readonly module: Module,
    has16BitTypes: boolean,
    /** Before HLSL 2021, a struct converts to any other that has the same scalars. */
    readonly convertsStructs: boolean,
  ) {
    this.scalars = has16BitTypes ? narrowScalars() : scalars();
  }

  /** The value of a resource: see values/tickets.ts. */
  get ticket(): Type {
    return (this.ticketStruct ??= structOf("Resource", [
      new Member("id", U32, NOWHERE),
      new Member("element", U32, NOWHERE),
    ]));
  }

  /** A number that stands for a type or a template in a key. */
  idOf(type: object): number {
    const ids = (this.ids ??= new Map<object, number>());
    if (!ids.has(type)) ids.set(type, ids.size);
    return ids.get(type) as number;
  }

  numeric({ scalar, rows, columns }: NumericName): HlslType {
    const component = this.scalars[scalar];
    if (rows > 0) return this.matrix(component, rows, columns);
    return columns > 0 ? this.vector(component, columns) : component;
  }

  /** A scalar, vector or matrix, if that is what the name means. */
  find(name: string): HlslType | undefined {
    const numeric = numericNames().get(name);
    return numeric && this.numeric(numeric);
  }

  named(name: string): HlslType {
    return this.find(name) as HlslType;
  }

  /** The plain scalar that is this IR type. */
  scalarFor(ir: Type): HlslType {
    return plainScalars().get(ir) as HlslType;
  }

  /** The unsigned integer that is as wide. */
  unsigned(integer: HlslType): HlslType {
    const { ir, isMinimum } = integer;
    return isMinimum ? this.named("min16uint") : this.scalarFor(intType(ir.width, false));
  }

  vector(scalar: HlslType, count: number): HlslType {
    const shapes = (scalar.shapes ??= []);
    return (shapes[count] ??= shaped(Form.Vector, scalar, 1, count, vectorOf(scalar.ir, count)));
  }

  /** A scalar if `count` is 1. */
  lanes(scalar: HlslType, count: number): HlslType {
    return count === 1 ? scalar : this.vector(scalar, count);
  }

  matrix(scalar: HlslType, rows: number, columns: number): HlslType {
    return scalar.shapes?.[rows * 5 + columns] ?? this.newMatrix(scalar, rows, columns);
  }

  withScalar(type: HlslType, scalar: HlslType): HlslType {
    if (type.form === Form.Scalar || type.form > Form.Matrix) return scalar;
    if (type.scalar === scalar) return type;
    return type.form === Form.Vector
      ? this.vector(scalar, type.columns)
      : this.matrix(scalar, type.rows, type.columns);
  }

  array(element: HlslType, count: number, form = Form.Array, object?: ObjectKind): HlslType {
    return this.interned(`${this.idOf(element)}[${count}]${form}${object?.name}`, () => {
      const name = object ? `${object.name}<${element.name}, ${count}>` : arrayName(element, count);
      const ir = form === Form.Table ? this.ticket : this.module.arrayOf(element.ir, count);
      const type = new HlslType(form, name, ir);
      type.element = element;
      type.count = count;
      type.object = object;
      type.holdsResources = element.holdsResources;
      type.depth = element.depth + 1;
      type.size = element.size * count;
      return type;
    });
  }

  object(object: ObjectKind, element: HlslType, count = 0, isRowMajor = false): HlslType {
    this.objects ??= new Map();
    const known = this.objects.get(element) ?? [];
    for (const type of known) {
      if (type.object === object && type.count === count && type.isRowMajor === isRowMajor)
        return type;
    }
    const name = element === this.void ? object.name : `${object.name}<${element.name}>`;
    const isQuery = object.family === Family.RayQuery;
    const form = isQuery
      ? Form.RayQuery
      : object.family === Family.Stream
        ? Form.Stream
        : Form.Resource;
    const type = new HlslType(form, name, isQuery ? RAY_QUERY : this.ticket);
    type.element = element;
    type.count = count;
    type.object = object;
    type.isRowMajor = isRowMajor;
    type.holdsResources = form === Form.Resource;
    this.objects.set(element, extended(known, type));
    return type;
  }

  /** No value has this type. It only tells `X<const int>` from `X<int>`. */
  constant(element: HlslType): HlslType {
    return this.interned(`const ${this.idOf(element)}`, () => {
      const type = new HlslType(Form.Other, `const ${element.name}`, VOID);
      type.element = element;
      type.isConst = true;
      return type;
    });
  }

  interned(key: string, make: () => HlslType): HlslType {
    const byKey = (this.byKey ??= new Map<string, HlslType>());
    let type = byKey.get(key);
    if (!type) byKey.set(key, (type = make()));
    return type;
  }

  /** A row of HLSL is a column of the IR. Only floats can make a matrix there. */
  private newMatrix(scalar: HlslType, rows: number, columns: number): HlslType {
    const as = (ir: Type): HlslType => shaped(Form.Matrix, scalar, rows, columns, ir);
    const isLine = rows === 1 || columns === 1;
    const row = vectorOf(scalar.ir, isLine ? rows * columns : columns);
    if (isLine || isFloat(scalar)) {
      return ((scalar.shapes ??= [])[rows * 5 + columns] = as(isLine ? row : matrixOf(row, rows)));
    }
    const key = `${this.idOf(scalar)} ${rows}x${columns}`;
    return this.interned(key, () => as(this.module.arrayOf(row, rows)));
  }
}
