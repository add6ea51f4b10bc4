// HLSL tells apart types that the IR does not, such as float, half, float1 and float1x1. Each type
// here knows the IR type that stands for it. Two types are the same when they are the same object.
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Module } from "../../ir/module.js";
import {
  BOOL,
  F16,
  F32,
  F64,
  I16,
  I32,
  I64,
  matrixOf,
  Member,
  RAY_QUERY,
  structOf,
  type Type,
  TypeKind,
  U16,
  U32,
  U64,
  vectorOf,
  VOID,
} from "../../ir/types.js";
import type { Scope } from "./check/scope.js";
import type { Template, TemplateValue } from "./check/templates.js";
import { Family, type ObjectKind } from "./objects.js";
import type { Declarator } from "./syntax/ast.js";

export const enum Form {
  Scalar,
  Vector,
  Matrix,
  Array,
  Struct,
  /** Its value is a ticket: see resources/tickets.ts. */
  Resource,
  /** An array of descriptors. Its value is the ticket of its first element. */
  Table,
  Stream,
  RayQuery,
  /** What is no value: void, a string, a descriptor heap, a texture's `mips`. */
  Other,
}

export interface Field {
  readonly name: string;
  readonly type: HlslType;
  /** Of the IR struct's member. Bit fields share one. */
  readonly index: number;
  readonly bits: { readonly offset: number; readonly width: number } | undefined;
  /** Undefined for the base class, which is the first field. */
  readonly declarator: Declarator | undefined;
  readonly position: Position;
}

export class HlslType {
  /** The component type of a vector or matrix. Any other type is its own. */
  scalar: HlslType = this;
  /** Of an array or an object. For an enum, the underlying type. */
  element: HlslType = this;
  /** A vector is one row. */
  rows = 1;
  columns = 1;
  /** An array's elements, 0 if it has no size. For a ray query, its flags. */
  count = 0;
  /** In arithmetic, the scalar of lower rank converts to the other. */
  rank = 0;
  /** A minimum-precision scalar that is 32 bits wide. */
  isRelaxed = false;
  /** A buffer of matrices that keeps them row by row. */
  isRowMajor = false;
  object: ObjectKind | undefined = undefined;
  fields: Field[] = [];
  base: HlslType | undefined = undefined;
  /** A struct's or an enum's members. */
  scope: Scope | undefined = undefined;
  /** For an instance of a struct template. */
  origin: { template: Template; args: readonly TemplateValue[] } | undefined = undefined;
  /** False for a struct that is only declared, or is still being defined. */
  isComplete = true;
  holdsResources = false;
  /** Arrays and structs around one another. */
  depth = 0;
  /** The scalars and resources in it. */
  size = 1;
  /** The vectors and matrices of this scalar, by `rows * 5 + columns`. A vector has row 0. */
  readonly shapes: (HlslType | undefined)[] = [];

  constructor(
    readonly id: number,
    readonly form: Form,
    public name: string,
    readonly ir: Type,
  ) {}
}

export const isNumeric = ({ form }: HlslType): boolean => form <= Form.Matrix;
export const isFloat = ({ scalar }: HlslType): boolean => scalar.ir.kind === TypeKind.Float;
export const isInteger = ({ scalar }: HlslType): boolean => scalar.ir.kind === TypeKind.Int;
export const isBool = ({ scalar }: HlslType): boolean => scalar.ir === BOOL;
export const isArray = ({ form }: HlslType): boolean => form === Form.Array || form === Form.Table;
/** Whether it is a matrix in the IR too, or an array of rows. Other matrices are vectors there. */
export const hasRows = ({ rows, columns }: HlslType): boolean => rows > 1 && columns > 1;

export function innermost(type: HlslType): HlslType {
  while (isArray(type)) type = type.element;
  return type;
}

export const NUMERIC_NAME =
  /^(bool|u?int|dword|half|float|double|(?:u?int|float)(?:16|32|64)_t|min1[06]float|min1[26]int|min16uint|u?int8_t4_packed)(?:([1-4])(?:x([1-4]))?)?$/;

/** By rank. A second type is the one to use when 16-bit types are enabled. */
const SCALARS: Record<string, readonly [Type, Type?]> = {
  bool: [BOOL],
  min16int: [I32, I16],
  min16uint: [U32, U16],
  int16_t: [I16],
  uint16_t: [U16],
  int: [I32],
  uint: [U32],
  int64_t: [I64],
  uint64_t: [U64],
  min16float: [F32, F16],
  float16_t: [F16],
  half: [F32, F16],
  float: [F32],
  double: [F64],
};

const SYNONYMS: Record<string, string | undefined> = {
  dword: "uint",
  int32_t: "int",
  uint32_t: "uint",
  float32_t: "float",
  float64_t: "double",
  min10float: "min16float",
  min12int: "min16int",
  int8_t4_packed: "uint",
  uint8_t4_packed: "uint",
};

/** The types of one compile. */
export class Types {
  private count = 0;
  private readonly known = new Map<string, HlslType>();
  readonly ticket = structOf("Resource", [
    new Member("id", U32, NOWHERE),
    new Member("element", U32, NOWHERE),
  ]);
  readonly void = this.create(Form.Other, "void", VOID);
  readonly string = this.create(Form.Other, "string", VOID);
  readonly bool: HlslType;
  readonly int: HlslType;
  readonly uint: HlslType;
  readonly float: HlslType;

  constructor(
    private readonly module: Module,
    private readonly has16BitTypes: boolean,
  ) {
    this.bool = this.named("bool");
    this.int = this.named("int");
    this.uint = this.named("uint");
    this.float = this.named("float");
  }

  create(form: Form, name: string, ir: Type): HlslType {
    return new HlslType(this.count++, form, name, ir);
  }

  /** A scalar, vector or matrix, if that is what the name means. */
  find(name: string): HlslType | undefined {
    let type = this.known.get(name);
    if (type) return type;
    const match = NUMERIC_NAME.exec(name);
    if (!match) return undefined;
    const [, scalar, first, second] = match;
    if (second) type = this.matrix(this.named(scalar), Number(first), Number(second));
    else if (first) type = this.vector(this.named(scalar), Number(first));
    else type = this.scalar(scalar);
    this.known.set(name, type);
    return type;
  }

  named(name: string): HlslType {
    return this.find(name) as HlslType;
  }

  /** The plain scalar that is this IR type. */
  scalarFor(ir: Type): HlslType {
    if (ir === BOOL) return this.bool;
    const family = ir.kind === TypeKind.Float ? "float" : ir.signed ? "int" : "uint";
    return this.named(`${family}${ir.width}_t`);
  }

  vector(scalar: HlslType, count: number): HlslType {
    return (scalar.shapes[count] ??= this.shape(Form.Vector, scalar, 1, count));
  }

  /** A scalar if `count` is 1. */
  lanes(scalar: HlslType, count: number): HlslType {
    return count === 1 ? scalar : this.vector(scalar, count);
  }

  matrix(scalar: HlslType, rows: number, columns: number): HlslType {
    return (scalar.shapes[rows * 5 + columns] ??= this.shape(Form.Matrix, scalar, rows, columns));
  }

  withScalar({ form, rows, columns }: HlslType, scalar: HlslType): HlslType {
    if (form === Form.Matrix) return this.matrix(scalar, rows, columns);
    return form === Form.Vector ? this.vector(scalar, columns) : scalar;
  }

  array(element: HlslType, count: number, form = Form.Array, object?: ObjectKind): HlslType {
    return this.interned(`${element.id}[${count}]${form}${object?.name}`, () => {
      const name = object
        ? `${object.name}<${element.name}, ${count}>`
        : element.name.replace(/(?:\[\d*\])*$/, (inner) => `[${count || ""}]${inner}`);
      const ir = form === Form.Table ? this.ticket : this.module.arrayOf(element.ir, count);
      return Object.assign(this.create(form, name, ir), {
        element,
        count,
        object,
        holdsResources: element.holdsResources,
        depth: element.depth + 1,
        size: element.size * count,
      });
    });
  }

  object(object: ObjectKind, element: HlslType, count = 0, isRowMajor = false): HlslType {
    return this.interned(`${object.name}<${element.id},${count},${isRowMajor}`, () => {
      const name = element === this.void ? object.name : `${object.name}<${element.name}>`;
      const isQuery = object.family === Family.RayQuery;
      const isStream = object.family === Family.Stream;
      const form = isQuery ? Form.RayQuery : isStream ? Form.Stream : Form.Resource;
      return Object.assign(this.create(form, name, isQuery ? RAY_QUERY : this.ticket), {
        element,
        count,
        object,
        isRowMajor,
        holdsResources: form === Form.Resource,
      });
    });
  }

  interned(key: string, make: () => HlslType): HlslType {
    let type = this.known.get(key);
    if (!type) this.known.set(key, (type = make()));
    return type;
  }

  private scalar(name: string): HlslType {
    const synonym = SYNONYMS[name];
    if (synonym) return this.named(synonym);
    const [ir, narrow] = SCALARS[name];
    if (narrow && this.has16BitTypes) return this.scalarFor(narrow);
    const type = this.create(Form.Scalar, name, ir);
    type.rank = Object.keys(SCALARS).indexOf(name);
    type.isRelaxed = name.startsWith("min");
    return type;
  }

  /** A row of HLSL is a column of the IR. Only floats can make a matrix there. */
  private shape(form: Form, scalar: HlslType, rows: number, columns: number): HlslType {
    const row = vectorOf(scalar.ir, columns);
    let ir = vectorOf(scalar.ir, Math.max(rows, columns));
    if (rows > 1 && columns > 1) {
      ir = isFloat(scalar) ? matrixOf(row, rows) : this.module.arrayOf(row, rows);
    }
    const name = scalar.name + (form === Form.Matrix ? `${rows}x${columns}` : columns);
    const type = this.create(form, name, ir);
    type.scalar = scalar;
    type.rows = rows;
    type.columns = columns;
    type.size = rows * columns;
    return type;
  }
}
