import { collecting, Diagnostics } from "../../src/base/diagnostics.js";
import { readSpirv } from "../../src/front/spirv/index.js";
import { dump } from "../../src/ir/dump.js";
import { evaluate } from "../../src/ir/evaluate/index.js";
import { Flag } from "../../src/ir/instruction.js";
import { Ir } from "../../src/ir/opcodes.js";
import { isFloating } from "../../src/ir/traits.js";
import { verify } from "../../src/ir/verify.js";
import { Op } from "../../src/spirv/grammar/enums.generated.js";
import { loadModule } from "../../src/spirv/text/assemble.js";

/** A compute shader around `body`, which can store to `%out` and load from `%in`. */
export const shader = (body: string, { head = "", annotations = "", declarations = "" } = {}) => `
OpCapability Shader
${head}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %in "in"
OpName %out "out"
${annotations}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%private = OpTypePointer Private %int
%local = OpTypePointer Function %int
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
${[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `%c${n} = OpConstant %int ${n}`).join("\n")}
%in = OpVariable %private Private
%out = OpVariable %private Private
${declarations}
%main = OpFunction %void None %fn
%entry = OpLabel
${body.replaceAll(" | ", "\n")}
OpFunctionEnd
`;

export function read(input, options = {}) {
  const diagnostics = new Diagnostics();
  const { module } = collecting(diagnostics, () =>
    readSpirv(loadModule(input, diagnostics), options),
  );
  verify(module);
  return module;
}

/** The entry point's body on one line, without types. */
export const outline = (module) =>
  dump(module.entryPoints[0].fn.blocks[0])
    .replace(/: [^=\n]+ =/g, " =")
    .trim()
    .replace(/\{\n\s*/g, "{ ")
    .replace(/\n\s*\}/g, " }")
    .replace(/\n\s*/g, "; ");

/** Interprets an entry point over scalars, and gives the first `limit` values stored to `%out`. */
export function run(module, input = 0, limit = 200) {
  const values = new Map();
  const [source, sink] = module.globals;
  const trace = [];
  let steps = 0;
  values.set(source, input);
  const valueOf = (x) => (isFloating(x.op) ? (x.value ?? 0) : values.get(x));

  /** Each gives the terminator that ended it early, if one did. */
  function runBlock(block) {
    for (const instruction of block) {
      if (++steps > 1e6) throw new Error("the shader hangs");
      const exit = trace.length < limit ? step(instruction) : { op: Op.Return, operands: [] };
      if (exit) return exit;
    }
  }

  function runLoop(loop) {
    for (;;) {
      let exit = runBlock(loop.blocks[0]);
      if (exit?.op === Ir.Continue && exit.operands[0] === loop) exit = undefined;
      exit ??= runBlock(loop.blocks[1]);
      if (exit) return exit;
    }
  }

  function runSwitch({ operands, blocks: [cases] }) {
    let at = cases.findIndex((x) => x.operands.some(({ value }) => value === valueOf(operands[0])));
    if (at < 0) at = cases.findIndex(({ flags }) => flags & Flag.DefaultCase);
    for (; cases[at]; at++) {
      const exit = runBlock(cases[at].blocks[0]);
      if (exit?.op !== Ir.Fallthrough) return exit;
    }
  }

  function step(instruction) {
    const { op, type, operands, blocks } = instruction;
    const inputs = operands.map(valueOf);
    if (op === Ir.If) {
      const exit = runBlock(blocks[inputs[0] ? 0 : 1]);
      if (exit?.op !== Ir.Yield) return exit;
      values.set(instruction, valueOf(exit.operands[0]));
    } else if (op === Ir.Loop || op === Ir.Switch) {
      const exit = op === Ir.Loop ? runLoop(instruction) : runSwitch(instruction);
      return exit?.op === Ir.Break && exit.operands[0] === instruction ? undefined : exit;
    } else if (op === Op.Store) {
      if (operands[0] === sink) trace.push(inputs[1]);
      values.set(operands[0], inputs[1]);
    } else if (op === Op.Variable || op === Op.Load) {
      values.set(instruction, inputs[0]);
    } else if ([Ir.Break, Ir.Continue, Ir.Fallthrough, Ir.Yield, Op.Return].includes(op)) {
      return instruction;
    } else {
      const constants = operands.map((x, i) => ({ type: x.type, value: inputs[i] }));
      values.set(instruction, evaluate(op, type, constants));
    }
  }

  runBlock(module.entryPoints[0].fn.blocks[0]);
  return trace;
}
