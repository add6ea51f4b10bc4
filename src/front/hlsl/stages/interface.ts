// Declares the varyings for a stage's parameter or result, by its semantics and attributes.
import type { Position } from "../../../base/sources.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  NO_ANNOTATIONS,
} from "../../../ir/annotations.js";
import { isRayStage } from "../../../ir/stages.js";
import { locationCount } from "../../../ir/varyings.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Precision, type Variable } from "../../shared/tree.js";
import { attributeInteger, attributeText } from "../check/attributes.js";
import { annotate, needsOf } from "../check/inline-spirv.js";
import type { Context } from "../state/context.js";
import type { Port } from "../state/stage.js";
import {
  Form,
  hasRows,
  type HlslType,
  innermost,
  isArray,
  isBool,
  isNumeric,
} from "../state/types.js";
import type { Direction } from "../state/varyings.js";
import { type Attribute, type Declarator, findAttribute, Modifier } from "../syntax/ast.js";
import {
  ArrayPort,
  Direct3DPositionPort,
  SlicePort,
  StructPort,
  VaryingPort,
  ZeroPort,
} from "./ports.js";
import { type SystemValue, systemValue } from "./semantics.js";

const MAX_VARYING_SCALARS = 4096;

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

/** The built-ins whose value depends on where in the pixel it is taken. */
const INTERPOLATED: readonly BuiltIn[] = [
  BuiltIn.FragCoord,
  BuiltIn.BaryCoordKHR,
  BuiltIn.BaryCoordNoPerspKHR,
];

function interpolate(variable: Variable, modifiers: Modifier): void {
  for (const [modifier, decoration] of INTERPOLATION) {
    if (modifiers & modifier) decorate(variable, decoration);
  }
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function splitSemantic(text: string): Lineage["semantic"] {
  let end = text.length;
  while (isDigit(text.charCodeAt(end - 1))) end--;
  return {
    name: text.slice(0, end).toUpperCase(),
    next: end < text.length ? Number(text.slice(end)) : 0,
  };
}

function inherit(
  c: Context,
  outer: Lineage | undefined,
  declarator: Declarator,
  name = declarator.name.text,
): Lineage {
  const { type, semantic, attributes } = declarator;
  const location = findAttribute(attributes, "vk::location");
  return {
    name,
    position: declarator.name.position,
    modifiers: (outer?.modifiers ?? Modifier.None) | type.modifiers,
    attributes,
    semantic: outer?.semantic ?? (semantic ? splitSemantic(semantic) : undefined),
    location: location ? { next: attributeInteger(c, location) } : outer?.location,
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
  const { type: name, count } = value;
  const stored = types.named(name);
  const isPlainly =
    value.builtIn === BuiltIn.BaryCoordKHR && lineage.modifiers & Modifier.NoPerspective;
  const builtIn = isPlainly ? BuiltIn.BaryCoordNoPerspKHR : value.builtIn;
  const room = count === undefined ? stored.size : count || Infinity;
  const mustFill = direction.storage === StorageClass.Output && stored.size > 1;
  if (type.size > room || (mustFill && type.size < room)) {
    c.fail(
      "invalid-semantic",
      `'${lineage.name}' must be ${count ? `${name}[${count}]` : name}, not ${type.name}`,
    );
  }
  if (count && index + type.size > count)
    c.fail(
      "invalid-semantic",
      `'${lineage.name}' lies past the end of its system value, a ${name}[${count}]`,
    );
  for (const mode of value.modes) stage.addMode(mode);
  const ir = count === undefined ? stored.ir : c.module.arrayOf(stored.ir, count);
  const variable = stage.varyings.builtIn(builtIn, ir, direction, lineage.name);
  annotate(c, lineage.attributes, variable);
  if (lineage.modifiers & Modifier.Precise) {
    c.usesPrecise = variable.isPrecise = true;
    if (builtIn === BuiltIn.Position) decorate(variable, Decoration.Invariant);
  }
  if (INTERPOLATED.includes(builtIn)) {
    interpolate(variable, lineage.modifiers & (Modifier.Centroid | Modifier.Sample));
  }
  if (builtIn === BuiltIn.FragCoord && c.options.invertsPositionW)
    return new Direct3DPositionPort(c, type, variable, stored);
  if (count === undefined) return new VaryingPort(c, type, variable, stored);
  return new SlicePort(
    c,
    type,
    variable,
    stored,
    count === 0 ? stage.varyings.addDistances(variable, direction, index, type.size) : () => index,
  );
}

const withoutBools = (c: Context, type: HlslType): HlslType =>
  isArray(type)
    ? c.types.array(withoutBools(c, type.element), type.count)
    : isBool(type)
      ? c.types.withScalar(type, c.types.uint)
      : type;

function blendSourceOf(
  c: Context,
  attributes: readonly Attribute[],
  isOutput: boolean,
): number | undefined {
  const attribute = findAttribute(attributes, "vk::index");
  const source = attribute && attributeInteger(c, attribute);
  if (source === undefined || (source <= 1 && isOutput && c.stage.stage === "fragment"))
    return source;
  return c.fail("invalid-attribute", "vk::index is 0 or 1, on an output of a fragment shader");
}

function leafPort(c: Context, type: HlslType, lineage: Lineage, direction: Direction): Port {
  const { name, position, modifiers, attributes, semantic } = lineage;
  const { stage, varyings } = c.stage;
  const isOutput = direction.storage === StorageClass.Output;
  c.tree.position = position;
  if (!isNumeric(innermost(type)))
    c.fail("invalid-semantic", `a value of type ${type.name} cannot pass between stages`);

  const written = isOutput || !semantic ? 0 : varyings.writtenWidth(semantic.name, semantic.next);
  const wide = written > type.size ? c.types.vector(type.scalar, written) : type;
  const stored = withoutBools(c, wide);
  const slots = locationCount(stored.ir);
  const index = semantic ? (semantic.next += slots) - slots : 0;
  const decorated: Annotated = { annotations: NO_ANNOTATIONS };
  annotate(c, attributes, decorated);
  c.need(needsOf(c, attributes));
  const ownBuiltIn = decorationValue(decorated, Decoration.BuiltIn);
  if (ownBuiltIn !== undefined) {
    const variable = varyings.builtIn(ownBuiltIn, type.ir, direction, name);
    annotate(c, attributes, variable);
    return new VaryingPort(c, type, variable, type);
  }
  const attribute = findAttribute(attributes, "vk::builtin");
  const meaning = attribute ? attributeText(attribute) : semantic?.name;
  const isSystem = meaning !== undefined && (attribute !== undefined || meaning.startsWith("SV_"));
  // A pixel's primitive was not culled.
  if (meaning === "SV_CULLPRIMITIVE" && stage === "fragment" && !isOutput)
    return new ZeroPort(c, type);
  const value = isSystem ? systemValue(meaning, stage, direction, position) : undefined;
  if (value && varyings.isInOtherStream(value.builtIn, direction)) {
    const difference = `Vulkan allows ${meaning} in only one stream, so '${name}' would be a plain output`;
    c.inexact("stream-system-value", difference, position, "give it another semantic");
  } else if (value) {
    return builtInPort(c, type, lineage, direction, value, attribute ? 0 : index);
  }
  if (
    stage === "compute" ||
    stage === "task" ||
    isRayStage(stage) ||
    (stage === "mesh" && !isOutput)
  ) {
    c.fail("invalid-semantic", `'${name}' must be a system value in a ${stage} shader`);
  }
  if (!semantic) c.warn("missing-semantic", `'${name}' has no semantic`);

  const explicit = lineage.location && (lineage.location.next += slots) - slots;
  const location =
    decorationValue(decorated, Decoration.Location) ??
    explicit ??
    (meaning === "SV_TARGET" ? index : undefined);
  const source = blendSourceOf(c, attributes, isOutput);
  const variable = varyings.located(
    name,
    stored.ir,
    direction,
    semantic?.name ?? "",
    index,
    location,
    source,
  );
  annotate(c, attributes, variable);
  if (source !== undefined) decorate(variable, Decoration.Index, source);
  if (modifiers & Modifier.Precise) c.usesPrecise = variable.isPrecise = true;
  if (innermost(type).scalar.isRelaxed) variable.precision = Precision.Medium;
  if (modifiers & Modifier.Interpolation && stage !== (isOutput ? "fragment" : "vertex")) {
    interpolate(variable, modifiers);
  }
  return new VaryingPort(c, type, variable, stored);
}

function portOf(c: Context, type: HlslType, lineage: Lineage, direction: Direction): Port {
  const { semantic } = lineage;
  const isSplit =
    (type.form === Form.Array || hasRows(type)) &&
    semantic &&
    c.stage.varyings.isSplit(semantic.name, direction);
  const isLeaf = !isSplit && innermost(type).form !== Form.Struct;
  return isLeaf
    ? leafPort(c, type, lineage, direction)
    : aggregatePort(c, type, lineage, direction);
}

function aggregatePort(c: Context, type: HlslType, lineage: Lineage, direction: Direction): Port {
  if (type.size > MAX_VARYING_SCALARS)
    c.fail("limit-exceeded", `${type.name} is too large to pass between stages`);
  if (type.form === Form.Struct) {
    const fields = type.fields.map(({ type, declarator }) =>
      portOf(c, type, declarator ? inherit(c, lineage, declarator) : lineage, direction),
    );
    return new StructPort(c, type, fields);
  }
  // The members' semantics would repeat, so the elements count up from one of their own.
  const semantic = lineage.semantic ?? { name: lineage.name.toUpperCase(), next: 0 };
  const counted = { ...lineage, semantic };
  const part = hasRows(type) ? c.types.vector(type.scalar, type.columns) : type.element;
  const elements = Array.from({ length: type.ir.count }, () => portOf(c, part, counted, direction));
  return new ArrayPort(c, type, elements);
}

/** For a parameter, or for a function's result. With a `count`, `type` is that of one vertex. */
export function openPort(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  direction: Direction,
  name?: string,
): Port {
  return portOf(c, type, inherit(c, undefined, declarator, name), direction);
}
