// The precision of what is declared.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { F32, I32, isHandle, type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import { Precision } from "../../shared/tree.js";
import { typeName } from "../language/type-names.js";
import type { DefaultPrecisions } from "../state/precisions.js";
import type { Unit } from "../state/unit.js";

/** The type whose default applies to a type, if it can have a precision at all. */
export function governingType(type: Type): Type | undefined {
  const { scalar } = withoutArrays(type);
  if (scalar.width === 32) return scalar.kind === TypeKind.Float ? F32 : I32;
  return isHandle(scalar) ? scalar : undefined;
}

export function precisionOf(unit: Unit, declared: Precision, type: Type, at: Position): Precision {
  const governing = governingType(type);
  if (!governing) {
    if (declared && withoutArrays(type).scalar.width === 0) {
      fail("bad-qualifier", `${typeName(type)} cannot have a precision`, at);
    }
    return Precision.None;
  }
  const { isEs, dialect } = unit.language;
  // Desktop OpenGL takes the qualifiers and gives them no meaning.
  if (!isEs && dialect === "opengl") return Precision.High;
  if (declared) return declared;
  let rule: DefaultPrecisions | undefined = unit.precisions;
  while (rule && rule.type !== governing) rule = rule.earlier;
  if (rule?.precision) return rule.precision;

  const isSampledOrStored = governing.kind === TypeKind.SampledImage || governing.image?.storage;
  if (isEs && dialect !== "shadertoy" && (governing === F32 || isSampledOrStored)) {
    const name = typeName(governing);
    unit.diagnostics.error("missing-precision", `${name} has no default precision here`, at, {
      hint: `add 'precision highp ${name};'`,
    });
    unit.precisions = { type: governing, precision: Precision.High, earlier: unit.precisions };
  }
  return Precision.High;
}
