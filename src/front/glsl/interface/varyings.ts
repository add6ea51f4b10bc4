// The inputs and outputs of a stage.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  hasDecoration,
} from "../../../ir/annotations.js";
import {
  BOOL,
  containsType,
  F32,
  isNarrow,
  isRuntimeArray,
  isScalarOrVector,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, type Variable } from "../../shared/tree.js";
import {
  addGlobal,
  bindVariable,
  type Declarator,
  newVariable,
  requireData,
  requireSizes,
} from "../declarations/declarators.js";
import { typeName } from "../language/type-names.js";
import { isPerVertex } from "../state/shader.js";
import type { Unit } from "../state/unit.js";
import type { Name } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { LayoutList, Qualifiers } from "../syntax/qualifiers.js";

const MARK_DECORATIONS: readonly (readonly [Mark, Decoration])[] = [
  [Mark.Flat, Decoration.Flat],
  [Mark.NoPerspective, Decoration.NoPerspective],
  [Mark.PerVertex, Decoration.PerVertexKHR],
  [Mark.Centroid, Decoration.Centroid],
  [Mark.Sample, Decoration.Sample],
  [Mark.Patch, Decoration.Patch],
  [Mark.PerPrimitive, Decoration.PerPrimitiveEXT],
  [Mark.PerView, Decoration.PerViewNV],
  [Mark.Explicit, Decoration.ExplicitInterpAMD],
  [Mark.Invariant, Decoration.Invariant],
];

export function decorateMarks(target: Annotated, marks: Mark): void {
  if (!(marks & Mark.Varying)) return;
  for (const [mark, decoration] of MARK_DECORATIONS) if (marks & mark) decorate(target, decoration);
}

/** Without the arrays that have an element for each vertex or view, which take no locations. */
export function locatedType(unit: Unit, variable: Variable): Type {
  const type = isPerVertex(unit, variable) ? variable.type.element : variable.type;
  return hasDecoration(variable, Decoration.PerViewNV) ? type.element : type;
}

/** A vertex attribute or a colour attachment, which no other stage sees. */
export const isAtPipelineEnd = ({ stage }: Unit, storage: StorageClass): boolean =>
  stage === (storage === StorageClass.Input ? "vertex" : "fragment");

export function checkVaryingQualifiers(
  unit: Unit,
  qualifiers: Qualifiers,
  storage: StorageClass,
): void {
  if (!qualifiers.marks && !qualifiers.access) return;
  const { stage, language } = unit;
  const isInput = storage === StorageClass.Input;
  let marks = Mark.Precise | Mark.Uniformity;
  if (!isAtPipelineEnd(unit, storage)) {
    marks |= Mark.Smooth | Mark.Flat | Mark.NoPerspective | Mark.Centroid | Mark.Sample;
  }
  if (!isInput || (stage !== "vertex" && language.allows("110 100es..100es")))
    marks |= Mark.Invariant;
  if (stage === (isInput ? "tess-evaluation" : "tess-control")) marks |= Mark.Patch;
  if (stage === (isInput ? "fragment" : "mesh")) marks |= Mark.PerPrimitive;
  if (stage === "fragment" && isInput) marks |= Mark.PerVertex | Mark.Explicit;
  if (stage === "mesh") marks |= Mark.PerView;
  qualifiers.allowOnly(`a ${stage} ${isInput ? "input" : "output"}`, marks);
}

const isNoVarying = ({ kind, scalar, count }: Type): boolean =>
  scalar === BOOL ||
  !!scalar.encoding ||
  kind === TypeKind.Foreign ||
  (kind === TypeKind.Vector && count > 4);
const isArray = ({ kind }: Type): boolean => kind === TypeKind.Array;
const isStruct = ({ kind }: Type): boolean => kind === TypeKind.Struct;

const needsFlat = ({ kind, scalar }: Type): boolean =>
  scalar.kind === TypeKind.Int || scalar.width === 64 || kind === TypeKind.Pointer;

/** Whether a stage can have an input or output of this type. */
function isVaryingType(unit: Unit, type: Type, storage: StorageClass): boolean {
  const { language, stage } = unit;
  const element = withoutArrays(type);
  if (containsType(type, isNoVarying)) return false;
  if (language.version === 100 && element.scalar !== F32) return false;
  if (!isAtPipelineEnd(unit, storage)) {
    if (!language.isEs || !(stage === "vertex" || stage === "fragment")) return true;
    if (isArray(type)) return type.element === element && !isStruct(element);
    return type.members.every((member) => !isArray(member.type) && !isStruct(member.type));
  }
  if (storage === StorageClass.Output)
    return isScalarOrVector(element) && element.scalar.width < 64;
  return !isStruct(element) && (!isArray(type) || language.allows("150"));
}

/** Gives the marks that it must have. */
export function checkVaryingType(
  unit: Unit,
  type: Type,
  marks: Mark,
  storage: StorageClass,
  name: Name,
): Mark {
  const { stage, language } = unit;
  const isInput = storage === StorageClass.Input;
  if (!isVaryingType(unit, type, storage)) {
    const what = `a ${stage} ${isInput ? "input" : "output"}`;
    fail("bad-type", `${what} cannot be ${typeName(type)}`, name.position);
  }
  const isInterpolated = isInput ? stage === "fragment" : stage === "vertex" && language.isWebGl;
  if (
    !isInterpolated ||
    marks & (Mark.Flat | Mark.PerVertex | Mark.Explicit) ||
    !containsType(type, needsFlat)
  )
    return marks;
  const problem = `'${name.text}' cannot be interpolated, so it must be flat`;
  if (!isNarrow(withoutArrays(type).scalar)) fail("bad-qualifier", problem, name.position);
  unit.tolerate("bad-qualifier", problem, name.position);
  return marks | Mark.Flat;
}

function checkComponent(type: Type, component: number, position: Position): void {
  const element = withoutArrays(type);
  const slots = element.scalar.width === 64 ? 2 : 1;
  if (
    !isScalarOrVector(element) ||
    component % slots !== 0 ||
    component + element.count * slots > 4
  ) {
    fail("bad-layout", `${typeName(element)} cannot start at component ${component}`, position);
  }
}

export function takeLocation(target: Annotated, type: Type, layout: LayoutList): void {
  const location = layout.value("location");
  const component = layout.take("component");
  if (location !== undefined) decorate(target, Decoration.Location, location);
  if (!component) return;
  checkComponent(type, component.value, component.position);
  decorate(target, Decoration.Component, component.value);
}

function checkGivenLocation(unit: Unit, variable: Variable, layout: LayoutList): void {
  const { storage, position } = variable;
  if (decorationValue(variable, Decoration.Location) === undefined) {
    if (layout.take("component")) fail("bad-layout", "a component needs a location", position);
  } else if (!isAtPipelineEnd(unit, storage)) {
    unit.language.require("110 310es", "a location between stages", position);
  }
  const index =
    unit.stage === "fragment" && storage === StorageClass.Output && layout.take("index");
  if (!index) return;
  if (index.value > 1) fail("bad-layout", "an index is 0 or 1", index.position);
  decorate(variable, Decoration.Index, index.value);
}

export function varyingAccess({ stage, language }: Unit, storage: StorageClass): Access {
  if (storage === StorageClass.Input) return Access.ReadOnly;
  return stage === "mesh" && !language.allows("NV_mesh_shader") ? Access.WriteOnly : Access.None;
}

/** Adds an input or output whose qualifiers have been applied. */
export function addVarying(unit: Unit, variable: Variable, name: Name): void {
  const { type, storage } = variable;
  variable.access = varyingAccess(unit, storage);
  if (!isPerVertex(unit, variable)) return addGlobal(unit, variable, name);
  if (!isArray(type)) {
    fail("bad-type", `'${name.text}' must be an array, with an element a vertex`, name.position);
  }
  requireSizes(type.element, name);
  if (isRuntimeArray(type)) unit.implicitArrays.watch(variable);
  unit.globals.push(variable);
  unit.hooks?.sizeArrays(unit, [variable]);
}

export function declareVarying(unit: Unit, declarator: Declarator, storage: StorageClass): void {
  const { qualifiers, name, type } = declarator;
  const { layout, marks } = qualifiers;
  requireData(declarator);
  const variable = newVariable(unit, Role.Global, storage, declarator);
  bindVariable(unit, name, variable);
  checkVaryingQualifiers(unit, qualifiers, storage);
  const isBuiltIn = hasDecoration(variable, Decoration.BuiltIn);
  decorateMarks(variable, isBuiltIn ? marks : checkVaryingType(unit, type, marks, storage, name));
  takeLocation(variable, type, layout);
  checkGivenLocation(unit, variable, layout);
  unit.feedback?.capture(variable, layout);
  addVarying(unit, variable, name);
}
