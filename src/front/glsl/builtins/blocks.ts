// The built-in blocks, such as `gl_PerVertex`.
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Member, structOf, withoutArrays } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import { addVarying } from "../interface/varyings.js";
import type { Availability } from "../language/language.js";
import type { Unit } from "../state/unit.js";
import { memberBinding, variableBinding } from "../syntax/binding.js";
import { CLIP_DISTANCES, CULL_DISTANCES, typeOfRow, type VariableRow } from "./variable-table.js";

export interface BlockRow {
  readonly name: string;
  /** A block that has an instance name is an array. */
  readonly instance: string;
  readonly storage: StorageClass;
  readonly stages: Availability;
  /** Their names are whole, with the `gl_`. */
  readonly members: readonly VariableRow[];
}

const PER_VERTEX: readonly VariableRow[] = [
  ["gl_Position", "vec4", BuiltIn.Position],
  ["gl_PointSize", "float", BuiltIn.PointSize],
  ["gl_ClipDistance", "float[]", BuiltIn.ClipDistance, CLIP_DISTANCES],
  ["gl_CullDistance", "float[]", BuiltIn.CullDistance, CULL_DISTANCES],
];

const PER_PRIMITIVE: readonly VariableRow[] = [
  ["gl_PrimitiveID", "int", BuiltIn.PrimitiveId],
  ["gl_Layer", "int", BuiltIn.Layer],
  ["gl_ViewportIndex", "int", BuiltIn.ViewportIndex],
  ["gl_CullPrimitiveEXT", "bool", BuiltIn.CullPrimitiveEXT],
  [
    "gl_PrimitiveShadingRateEXT",
    "int",
    BuiltIn.PrimitiveShadingRateKHR,
    "EXT_fragment_shading_rate",
  ],
];

const block = (
  name: string,
  instance: string,
  storage: StorageClass,
  stages: Availability,
  members = PER_VERTEX,
): BlockRow => ({ name, instance, storage, stages, members });

export const blockRows = lazy((): BlockRow[] => [
  block("gl_PerVertex", "", StorageClass.Output, "vertex tess-evaluation geometry"),
  block("gl_PerVertex", "gl_in", StorageClass.Input, "tess-control tess-evaluation geometry"),
  block("gl_PerVertex", "gl_out", StorageClass.Output, "tess-control"),
  block("gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", StorageClass.Output, "mesh"),
  block(
    "gl_MeshPerPrimitiveEXT",
    "gl_MeshPrimitivesEXT",
    StorageClass.Output,
    "mesh",
    PER_PRIMITIVE,
  ),
]);

export const findBlockRow = (
  { language }: Unit,
  instance: string,
  storage: StorageClass,
): BlockRow | undefined =>
  blockRows().find(
    (row) => row.instance === instance && row.storage === storage && language.allows(row.stages),
  );

export const blockMemberRow = ({ members }: BlockRow, name: string): VariableRow | undefined =>
  members.find((row) => row[0] === name);

export const isBlockDeclared = ({ builtIns }: Unit, { instance, name }: BlockRow): boolean =>
  builtIns.has(instance || name);

/** `variable` has the members that the row has, or those that a redeclaration kept. */
export function addBuiltInBlock(unit: Unit, row: BlockRow, variable: Variable): void {
  const { builtIns, implicitArrays } = unit;
  const { position } = variable;
  const isPerPrimitive = row.members === PER_PRIMITIVE;
  withoutArrays(variable.type).members.forEach((member, i) => {
    const [, , builtIn, availability] = blockMemberRow(row, member.name) as VariableRow;
    decorate(member, Decoration.BuiltIn, builtIn);
    if (isPerPrimitive) decorate(member, Decoration.PerPrimitiveEXT);
    if (availability) unit.memberTraits.set(member, { access: Access.None, availability });
    implicitArrays.watch(member);
    if (!row.instance) builtIns.set(member.name, memberBinding(variable, i, position));
  });
  if (isPerPrimitive) decorate(variable, Decoration.PerPrimitiveEXT);
  builtIns.set(row.instance || row.name, variableBinding(variable));
  addVarying(unit, variable, { text: row.instance, word: 0, position });
}

export function declareBuiltInBlock(unit: Unit, row: BlockRow, position: Position): void {
  const members = row.members
    .filter(([, , , availability = ""]) => unit.language.allows(availability))
    .map(([name, type]) => new Member(name, typeOfRow(unit, type), position));
  const struct = structOf(row.name, members);
  struct.isBlock = true;
  const type = row.instance ? unit.module.arrayOf(struct, 0) : struct;
  addBuiltInBlock(unit, row, new Variable(Role.Global, row.instance, type, row.storage, position));
}
