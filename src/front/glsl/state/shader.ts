// What is known of a shader that has no rules of its own. The other parts of the state build on it.
import type { Diagnostics } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { decorationValue, hasDecoration } from "../../../ir/annotations.js";
import type { MemberWishes } from "../../../ir/layout.js";
import { Module } from "../../../ir/module.js";
import { type Member, withoutArrays } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { TreeBuilder } from "../../shared/tree-builder.js";
import type { Access, Variable } from "../../shared/tree.js";
import type { Availability, Language } from "../language/language.js";

/** What a block's member has besides its type and decorations. */
export interface MemberTraits extends MemberWishes {
  readonly access: Access;
  /** Of a built-in member. */
  readonly availability?: Availability;
}

export class Shader {
  readonly module = new Module();
  readonly tree = new TreeBuilder(this.module);
  readonly globals: Variable[] = [];
  readonly memberTraits = new Map<Member, MemberTraits>();
  /** Work that needs the whole shader. */
  readonly deferred: (() => void)[] = [];

  constructor(
    readonly language: Language,
    readonly stage: Stage,
    readonly diagnostics: Diagnostics,
  ) {}

  /** For what the specification forbids, glslang takes, and has one meaning. */
  tolerate(code: string, problem: string, position: Position): void {
    this.diagnostics.warning(code, `${problem}; other compilers may refuse this`, position);
  }
}

export const isVaryingStorage = (storage: StorageClass): boolean =>
  storage === StorageClass.Input || storage === StorageClass.Output;

/** Whether it is an array with an element for each vertex or primitive of the stage. */
export function isPerVertex({ stage }: Shader, variable: Variable): boolean {
  const { storage, type } = variable;
  const isInput = storage === StorageClass.Input;
  if (!isVaryingStorage(storage)) return false;
  if (stage === "fragment") return hasDecoration(variable, Decoration.PerVertexKHR);
  if (stage === "mesh") {
    const builtIn = decorationValue(variable, Decoration.BuiltIn);
    return !isInput && builtIn !== BuiltIn.PrimitiveCountNV;
  }
  const hasVertices =
    stage === "tess-control" || (isInput && (stage === "tess-evaluation" || stage === "geometry"));
  if (!hasVertices || hasDecoration(variable, Decoration.Patch)) return false;
  const { isBlock, members } = withoutArrays(type);
  const isPatchBlock = isBlock && members.every((m) => hasDecoration(m, Decoration.Patch));
  return !isPatchBlock && !hasDecoration(variable, Decoration.BuiltIn);
}
