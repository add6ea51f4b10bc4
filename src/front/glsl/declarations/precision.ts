// Precision qualifiers and their defaults. Anything below highp becomes RelaxedPrecision.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { decorate } from "../../../ir/annotations.js";
import {
  F32,
  I32,
  isHandle,
  type Member,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../../ir/types.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Precision } from "../../shared/tree.js";
import type { Language } from "../language/language.js";
import { typeName, typeNamed } from "../language/type-names.js";
import type { Unit } from "../unit.js";
import { parseTypeSpecifier } from "./types.js";

/** A chain from the latest `precision` statement back, so that a scope restores one pointer. */
export interface DefaultPrecisions {
  readonly type: Type;
  readonly precision: Precision;
  readonly earlier: DefaultPrecisions | undefined;
}

export function initialPrecisions({ isEs, dialect }: Language, stage: Stage): DefaultPrecisions {
  const needsStatement = isEs && stage === "fragment" && dialect !== "shadertoy";
  let earlier: DefaultPrecisions | undefined;
  if (isEs && dialect !== "shadertoy") {
    for (const name of ["sampler2D", "samplerCube"]) {
      earlier = { type: typeNamed(name), precision: Precision.Low, earlier };
    }
  }
  earlier = { type: I32, precision: needsStatement ? Precision.Medium : Precision.High, earlier };
  return { type: F32, precision: needsStatement ? Precision.None : Precision.High, earlier };
}

/** The type whose default applies to a type, if it can have a precision at all. */
function governingType(type: Type): Type | undefined {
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

export function decoratePrecision(member: Member, precision: Precision): void {
  if (precision === Precision.Low || precision === Precision.Medium) {
    decorate(member, Decoration.RelaxedPrecision);
  }
}

export function parsePrecisionStatement(unit: Unit): void {
  const { cursor, scopes } = unit;
  cursor.advance();
  const precision = cursor.at(Token.Identifier) && scopes.lookUp(cursor.word).qualifier?.precision;
  if (!precision) cursor.unexpected("lowp, mediump or highp");
  cursor.advance();
  const { position } = cursor;
  const type = parseTypeSpecifier(unit);
  if (governingType(type) !== type) {
    fail("bad-qualifier", "only float, int and opaque types have a default precision", position);
  }
  cursor.expect(Token.Semicolon);
  unit.precisions = { type, precision: precision as Precision, earlier: unit.precisions };
}
