// A shader can declare a built-in again, to size it, to qualify it, or to trim its block.
import { fail } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { isRuntimeArray, type Type, TypeKind } from "../../../ir/types.js";
import { BuiltIn, Decoration, ExecutionMode } from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import {
  addBuiltInBlock,
  blockMemberRow,
  findBlockRow,
  isBlockDeclared,
} from "../builtins/blocks.js";
import { typeOfRow } from "../builtins/variable-table.js";
import { builtInVariableNames, declareBuiltInVariable } from "../builtins/variables.js";
import type { Block, Declarator } from "../declarations/declarators.js";
import { INTRINSICS } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { type Name, NO_MEMBER } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { LayoutList } from "../syntax/qualifiers.js";
import { storageClassOf } from "./globals.js";
import { checkVaryingQualifiers, decorateMarks } from "./varyings.js";

const DEPTH_MODES: Record<string, ExecutionMode | undefined> = {
  depth_any: undefined,
  depth_greater: ExecutionMode.DepthGreater,
  depth_less: ExecutionMode.DepthLess,
  depth_unchanged: ExecutionMode.DepthUnchanged,
};

/** A redeclaration may give an array the size that it lacks, and change nothing else. */
function checkSameType(builtIn: Type, given: Type, { text, position }: Name): void {
  const isSameArray =
    builtIn.kind === TypeKind.Array &&
    given.kind === TypeKind.Array &&
    builtIn.element === given.element &&
    (isRuntimeArray(builtIn) || isRuntimeArray(given));
  if (builtIn === given || isSameArray) return;
  fail("redefinition", `'${text}' is a built-in of type ${typeName(builtIn)}`, position);
}

function takeBuiltInLayout(unit: Unit, variable: Variable, layout: LayoutList): void {
  const builtIn = decorationValue(variable, Decoration.BuiltIn);
  if (builtIn === BuiltIn.FragDepth) {
    const mode = DEPTH_MODES[layout.take(Object.keys(DEPTH_MODES))?.name ?? ""];
    if (mode !== undefined) unit.stageLayout.addMode(mode);
  } else if (builtIn === BuiltIn.FragCoord) {
    if (layout.take("origin_upper_left")) unit.isOriginUpperLeft = true;
    const centre = layout.take("pixel_center_integer");
    if (centre) fail("unsupported-feature", "Vulkan has no pixel_center_integer", centre.position);
  }
  unit.feedback?.capture(variable, layout);
}

/** All that WebGL lets a shader declare again. */
const WEBGL_NAMES = ["gl_FragDepth", "gl_ClipDistance", "gl_CullDistance"];

/** False if the name is not that of a built-in which is declared so. */
export function redeclareBuiltIn(unit: Unit, { qualifiers, name, type }: Declarator): boolean {
  const { language } = unit;
  const { text, position } = name;
  if (
    language.isWebGl &&
    !(
      WEBGL_NAMES.includes(text) && language.allows("EXT_clip_cull_distance EXT_conservative_depth")
    )
  )
    return false;
  if (
    language.allows(INTRINSICS) &&
    (qualifiers.has("spirv_decorate") || !builtInVariableNames(unit).includes(text))
  )
    return false;
  const binding = declareBuiltInVariable(unit, text, position);
  const variable = binding?.variable;
  if (!variable || !qualifiers.storage || storageClassOf(unit, qualifiers) !== variable.storage) {
    return false;
  }
  const target = binding.member === NO_MEMBER ? variable : variable.type.members[binding.member];
  checkSameType(target.type, type, name);
  if (isRuntimeArray(target.type) && !isRuntimeArray(type)) {
    unit.implicitArrays.resize(target, type, position);
  }
  checkVaryingQualifiers(unit, qualifiers, variable.storage);
  decorateMarks(target, qualifiers.marks);
  variable.isPrecise ||= (qualifiers.marks & Mark.Precise) !== 0;
  if (target === variable) takeBuiltInLayout(unit, variable, qualifiers.layout);
  unit.hooks?.qualify(unit, target, qualifiers);
  qualifiers.layout.rejectRest(`'${text}'`);
  return true;
}

export function redeclareBuiltInBlock(unit: Unit, block: Block): void {
  const { qualifiers: outer, name, members, variable } = block;
  const row = findBlockRow(unit, variable.name, variable.storage);
  if (row?.name !== name.text) {
    fail("reserved-word", `this stage has no such block '${name.text}'`, name.position);
  }
  if (isBlockDeclared(unit, row)) {
    fail("redefinition", `'${name.text}' has been used or redeclared already`, name.position);
  }
  checkVaryingQualifiers(unit, outer, variable.storage);
  const layouts = members.map(({ qualifiers }) => qualifiers.layout);
  unit.feedback?.capture(variable, outer.layout, layouts);

  for (const { member, qualifiers, name: memberName } of members) {
    const memberRow = blockMemberRow(row, member.name);
    if (!memberRow) {
      fail("unknown-member", `no member '${member.name}' in ${name.text}`, memberName.position);
    }
    checkSameType(typeOfRow(unit, memberRow[1]), member.type, memberName);
    checkVaryingQualifiers(unit, qualifiers, variable.storage);
    qualifiers.layout.rejectRest(`'${member.name}'`);
    decorateMarks(member, outer.marks | qualifiers.marks);
  }
  addBuiltInBlock(unit, row, variable);
}
