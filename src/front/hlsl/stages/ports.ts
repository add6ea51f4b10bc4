// A stage's parameters and result are taken apart into varyings. A port joins the parts again.
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { locationCount } from "../../../ir/layout.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Expression, Precision, Variable } from "../../shared/tree.js";
import { Context } from "../check/context.js";
import { cast } from "../check/conversions.js";
import { attributeInteger, attributeText } from "../check/expressions.js";
import { buildStruct, regroup } from "../check/initializers.js";
import { selectField } from "../check/selections.js";
import { Typed } from "../check/typed.js";
import { type Attribute, type Declarator, findAttribute, Modifier } from "../syntax/ast.js";
import { Form, HlslType, innermost, isArray, isBool, isNumeric } from "../types.js";
import { STAGE_LETTERS, type SystemValue, systemValue } from "./semantics.js";

/** Reads or writes a value that is spread over varyings. `vertex` picks an element of each. */
export interface Port {
  readonly type: HlslType;
  /** One for each field of a struct. */
  readonly fields?: readonly Port[];
  /** The varying itself, if it has this very type. */
  readonly place?: (vertex?: Expression) => Expression;
  read(vertex?: Expression): Expression;
  /** `value` may be mentioned several times. */
  write(value: Expression, vertex?: Expression): Expression;
}

export interface Direction {
  readonly storage: StorageClass.Input | StorageClass.Output;
  /** How many vertices or primitives there are, if each varying is an array of them. */
  readonly count?: number;
  /** What each varying gets: Patch or PerPrimitiveEXT. */
  readonly decoration?: Decoration;
  readonly stream?: number;
}

/** What a part inherits from the declarations around it. */
interface Lineage {
  readonly name: string;
  readonly position: Position;
  readonly modifiers: Modifier;
  readonly attributes: readonly Attribute[];
  /** The parts of a struct that has a semantic or a location count up from it. */
  readonly semantic: { readonly name: string; next: number } | undefined;
  readonly location: { next: number } | undefined;
}

const INTERPOLATION: readonly (readonly [Modifier, Decoration])[] = [
  [Modifier.NoInterpolation, Decoration.Flat],
  [Modifier.NoPerspective, Decoration.NoPerspective],
  [Modifier.Centroid, Decoration.Centroid],
  [Modifier.Sample, Decoration.Sample],
];

function inherit(
  c: Context,
  outer: Lineage | undefined,
  { name, type, semantic, attributes }: Declarator,
): Lineage {
  const [, stem, index] = /^(.*?)(\d*)$/.exec(semantic?.toUpperCase() ?? "") as RegExpExecArray;
  const location = findAttribute(attributes, "vk::location");
  return {
    name: name.text,
    position: name.position,
    modifiers: (outer?.modifiers ?? Modifier.None) | type.modifiers,
    attributes,
    semantic: outer?.semantic ?? (stem ? { name: stem, next: Number(index) } : undefined),
    location: location ? { next: attributeInteger(c, location) } : outer?.location,
  };
}

function element(c: Context, variable: Variable, vertex: Expression | undefined): Expression {
  const whole = c.tree.variable(variable);
  return vertex ? c.tree.index(whole, vertex) : whole;
}

/** A port to one varying, whose type may be larger than the user's or have other components. */
function converting(c: Context, type: HlslType, variable: Variable, stored: HlslType): Port {
  const place = (vertex?: Expression): Expression => element(c, variable, vertex);
  return {
    type,
    place: stored.ir === type.ir ? place : undefined,
    read: (vertex) => cast(c, new Typed(stored, place(vertex)), type).node,
    write: (value, vertex) =>
      c.tree.assign(place(vertex), cast(c, new Typed(type, value), stored).node),
  };
}

/** A port to a run of scalars in a built-in array. */
function slicing(
  c: Context,
  type: HlslType,
  variable: Variable,
  scalar: HlslType,
  first: () => number,
): Port {
  const { tree } = c;
  const places = (vertex?: Expression): Expression[] =>
    Array.from({ length: type.size }, (_, i) =>
      tree.part(element(c, variable, vertex), first() + i),
    );
  return {
    type,
    read: (vertex) =>
      regroup(
        c,
        places(vertex).map((place) => new Typed(scalar, place)),
        type,
      ),
    write: (value, vertex) => {
      const row = regroup(c, [new Typed(type, value)], c.types.array(scalar, type.size));
      return tree.bind(row, (held) =>
        tree.discarded(places(vertex).map((place, i) => tree.assign(place, tree.part(held, i)))),
      );
    },
  };
}

function builtInPort(
  c: Context,
  type: HlslType,
  lineage: Lineage,
  direction: Direction,
  value: SystemValue,
  index: number,
): Port {
  const { stage, types } = c;
  const [name, count] = value.type.split(" ");
  const stored = types.named(name);
  const isPlainly =
    value.builtIn === BuiltIn.BaryCoordKHR && lineage.modifiers & Modifier.NoPerspective;
  const builtIn = isPlainly ? BuiltIn.BaryCoordNoPerspKHR : value.builtIn;
  const room = count === undefined ? stored.size : Number(count) || Infinity;
  const mustFill = direction.storage === StorageClass.Output && stored.size > 1;
  if (type.size > room || (mustFill && type.size < room)) {
    c.fail(
      "invalid-semantic",
      `'${lineage.name}' must be ${count ? `${name}[${count}]` : name}, not ${type.name}`,
    );
  }
  for (const mode of value.modes) stage.addMode(mode);
  const ir = count === undefined ? stored.ir : c.module.arrayOf(stored.ir, Number(count));
  const variable = stage.varyings.builtIn(builtIn, ir, direction, lineage.name);
  if (lineage.modifiers & Modifier.Precise) {
    c.usesPrecise = variable.isPrecise = true;
    if (builtIn === BuiltIn.Position) decorate(variable, Decoration.Invariant);
  }
  if (count === undefined) return converting(c, type, variable, stored);
  return slicing(
    c,
    type,
    variable,
    stored,
    count === "0" ? stage.varyings.addDistances(variable, direction, index, type.size) : () => 0,
  );
}

const withoutBools = (c: Context, type: HlslType): HlslType =>
  isArray(type)
    ? c.types.array(withoutBools(c, type.element), type.count)
    : isBool(type)
      ? c.types.withScalar(type, c.types.uint)
      : type;

function leafPort(c: Context, type: HlslType, lineage: Lineage, direction: Direction): Port {
  const { name, position, modifiers, attributes, semantic } = lineage;
  const { stage, varyings } = c.stage;
  const isOutput = direction.storage === StorageClass.Output;
  c.tree.position = position;
  if (!isNumeric(innermost(type)))
    c.fail("invalid-semantic", `a value of type ${type.name} cannot pass between stages`);

  const stored = withoutBools(c, type);
  const slots = locationCount(stored.ir);
  const index = semantic ? (semantic.next += slots) - slots : 0;
  const attribute = findAttribute(attributes, "vk::builtin");
  const meaning = attribute ? attributeText(attribute) : semantic?.name;
  const value = meaning === undefined ? undefined : systemValue(meaning, stage, isOutput, position);
  if (value) return builtInPort(c, type, lineage, direction, value, index);
  if (!"vhdgp".includes(STAGE_LETTERS[stage] ?? "none") && !(stage === "mesh" && isOutput)) {
    c.fail("invalid-semantic", `'${name}' must be a system value in a ${stage} shader`);
  }
  if (!semantic) c.warn("missing-semantic", `'${name}' has no semantic`);

  const explicit = lineage.location && (lineage.location.next += slots) - slots;
  const location = explicit ?? (meaning === "SV_TARGET" ? index : undefined);
  const variable = varyings.located(
    name,
    stored.ir,
    direction,
    semantic && `${semantic.name}${index}`,
    location,
  );
  const blendIndex = findAttribute(attributes, "vk::index");
  if (blendIndex) decorate(variable, Decoration.Index, attributeInteger(c, blendIndex));
  if (modifiers & Modifier.Precise) c.usesPrecise = variable.isPrecise = true;
  if (innermost(type).scalar.isRelaxed) variable.precision = Precision.Medium;
  if (stage !== (isOutput ? "fragment" : "vertex")) {
    for (const [modifier, decoration] of INTERPOLATION)
      if (modifiers & modifier) decorate(variable, decoration);
  }
  return converting(c, type, variable, stored);
}

function portOf(c: Context, type: HlslType, lineage: Lineage, direction: Direction): Port {
  const { tree } = c;
  if (innermost(type).form !== Form.Struct) return leafPort(c, type, lineage, direction);
  if (type.size > MAX_VARYING_SCALARS)
    c.fail("limit-exceeded", `${type.name} is too large to pass between stages`);
  if (type.form === Form.Struct) {
    const fields = type.fields.map(({ type, declarator }) =>
      portOf(c, type, declarator ? inherit(c, lineage, declarator) : lineage, direction),
    );
    const whole = (value: Expression): Typed => new Typed(type, value);
    return {
      type,
      fields,
      read: (vertex) =>
        buildStruct(c, type, (field) => fields[type.fields.indexOf(field)].read(vertex)),
      write: (value, vertex) =>
        tree.discarded(
          fields.map((port, i) =>
            port.write(selectField(c, whole(value), type.fields[i]).node, vertex),
          ),
        ),
    };
  }
  // The members' semantics would repeat, so the elements count up from one of their own.
  const counted = {
    ...lineage,
    semantic: lineage.semantic ?? { name: lineage.name.toUpperCase(), next: 0 },
  };
  const elements = Array.from({ length: type.count }, () =>
    portOf(c, type.element, counted, direction),
  );
  return {
    type,
    read: (vertex) =>
      tree.construct(
        type.ir,
        elements.map((port) => port.read(vertex)),
      ),
    write: (value, vertex) =>
      tree.discarded(elements.map((port, i) => port.write(tree.part(value, i), vertex))),
  };
}

const MAX_VARYING_SCALARS = 4096;

/** For a parameter, or for a function's result. With a `count`, `type` is that of one vertex. */
export function openPort(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  direction: Direction,
  name = declarator.name.text,
): Port {
  return portOf(c, type, { ...inherit(c, undefined, declarator), name }, direction);
}

/** Every vertex of a port, as an array. */
export function readAll(c: Context, port: Port, array: HlslType): Expression {
  return c.tree.construct(
    array.ir,
    Array.from({ length: array.count }, (_, i) => port.read(c.tree.int(i))),
  );
}
