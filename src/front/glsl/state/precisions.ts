// Precision qualifiers and their defaults. Anything below highp becomes RelaxedPrecision.
import type { Stage } from "../../../base/stage.js";
import { decorate } from "../../../ir/annotations.js";
import { F32, I32, type Member, type Type } from "../../../ir/types.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import { Precision } from "../../shared/tree.js";
import type { Language } from "../language/language.js";
import { typeNamed } from "../language/type-names.js";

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

export function decoratePrecision(member: Member, precision: Precision): void {
  if (precision === Precision.Low || precision === Precision.Medium) {
    decorate(member, Decoration.RelaxedPrecision);
  }
}
