import { optionRules, type ShaderModel } from "../../../api/compile-options.js";
import type { Stage } from "../../../base/stage.js";
import { UsageError } from "../../status.js";

/** Each with the first shader model that has it. */
const KINDS: Record<string, [stage: Stage | undefined, since: string] | undefined> = {
  vs: ["vertex", "4.0"],
  ps: ["fragment", "4.0"],
  gs: ["geometry", "4.0"],
  cs: ["compute", "4.0"],
  hs: ["tess-control", "5.0"],
  ds: ["tess-evaluation", "5.0"],
  as: ["task", "6.5"],
  ms: ["mesh", "6.5"],
  lib: [undefined, "6.1"],
};

const OLD_MODELS = ["4.0", "4.1", "5.0", "5.1"];

export interface Profile {
  /** A library has none. */
  readonly stage: Stage | undefined;
  readonly shaderModel: ShaderModel;
  /** It named a model before 6.0, which DXC takes for that one. */
  readonly isPromoted: boolean;
}

export function parseProfile(name: string): Profile {
  const spelled = name === "lib_6_x" ? "lib_6_9" : name;
  const [, kind = "", major, minor] = /^([a-z]{2,3})_(\d)_(\d)$/.exec(spelled) ?? [];
  const [stage, since] = KINDS[kind] ?? [];
  const named = `${major}.${minor}`;
  const isPromoted = OLD_MODELS.includes(named);
  const shaderModel = (isPromoted ? "6.0" : named) as ShaderModel;
  if (!since || named < since || !optionRules().shaderModel.accepts(shaderModel))
    throw new UsageError(`invalid profile ${name}`);
  return { stage, shaderModel, isPromoted };
}
