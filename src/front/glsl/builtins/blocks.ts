// The built-in blocks, such as `gl_PerVertex`.
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Member, structOf, withoutArrays } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import { addVarying } from "../interface/varyings.js";
import { catalogTable } from "../language/catalog.js";
import type { Availability } from "../language/language.js";
import type { ExtensionRows } from "../state/extensions.js";
import type { Unit } from "../state/unit.js";
import { memberBinding, variableBinding } from "../syntax/binding.js";
import type { BlockRow, VariableRow } from "./row.js";
import { CLIP_DISTANCES, CULL_DISTANCES, typeOfRow } from "./variable-table.js";

export const PER_VERTEX: readonly VariableRow[] = [
  ["gl_Position", "vec4", BuiltIn.Position],
  ["gl_PointSize", "float", BuiltIn.PointSize],
  ["gl_ClipDistance", "float[]", BuiltIn.ClipDistance, CLIP_DISTANCES],
  ["gl_CullDistance", "float[]", BuiltIn.CullDistance, CULL_DISTANCES],
];

export const blockRows = /* @__PURE__ */ catalogTable(
  (rows: ExtensionRows | undefined): BlockRow[] => {
    const members = [...PER_VERTEX, ...(rows?.perVertex ?? [])];
    const perVertex = (
      instance: string,
      storage: StorageClass,
      stages: Availability,
    ): BlockRow => ({
      name: "gl_PerVertex",
      instance,
      storage,
      stages,
      // A viewport's mask is no input of any stage.
      members: members.filter(([, type]) => storage === StorageClass.Output || type !== "int[]"),
    });
    return [
      perVertex("", StorageClass.Output, "vertex tess-evaluation geometry"),
      perVertex("gl_in", StorageClass.Input, "tess-control tess-evaluation geometry"),
      perVertex("gl_out", StorageClass.Output, "tess-control"),
      ...(rows?.blocks ?? []),
    ];
  },
);

export const isBuiltInBlock = ({ catalog }: Unit, name: string): boolean =>
  blockRows(catalog).some((row) => row.name === name);

export const findBlockRow = (
  { language, catalog }: Unit,
  instance: string,
  storage: StorageClass,
): BlockRow | undefined =>
  blockRows(catalog).find(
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
  const { isPerPrimitive } = row;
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
  const members = mapped(
    row.members.filter(([, , , availability = ""]) => unit.language.allows(availability)),
    ([name, type]) => new Member(name, typeOfRow(unit, type), position),
  );
  const struct = structOf(row.name, members);
  struct.isBlock = true;
  const type = row.instance ? unit.module.arrayOf(struct, 0) : struct;
  addBuiltInBlock(unit, row, new Variable(Role.Global, row.instance, type, row.storage, position));
}
