// Sample modules and generators for the tests of the word tools.
import assert from "node:assert/strict";
import fc from "fast-check";
import { type Diagnostic, ShaderError } from "../../src/api/spirv.js";
import { Op, OperandKind } from "../../src/spirv/grammar/enums.generated.js";
import { kindInfo } from "../../src/spirv/grammar/extended.js";
import { instructionTable, type OperandInfo, Quantifier } from "../../src/spirv/grammar/grammar.js";

export const SEEDED = { seed: 20260325, numRuns: 300 };

/** A valid fragment shader, as the disassembler prints it. */
export const SHADER = `; SPIR-V
; Version: 1.0
; Generator: Khronos; 0
; Bound: 33
; Schema: 0
               OpCapability Shader
          %1 = OpExtInstImport "GLSL.std.450"
               OpMemoryModel Logical GLSL450
               OpEntryPoint Fragment %main "main" %color %gl_FragCoord
               OpExecutionMode %main OriginUpperLeft
          %5 = OpString "lit.frag"
               OpSource GLSL 450 %5 "#include \\"a.glsl\\"
void main() {} // é
"
               OpName %main "main"
               OpName %color "color"
               OpName %tex_ "tex("
               OpDecorate %color Location 0
               OpDecorate %gl_FragCoord BuiltIn FragCoord
               OpDecorate %tex_ DescriptorSet 0
               OpDecorate %tex_ Binding 1
       %void = OpTypeVoid
          %8 = OpTypeFunction %void
      %float = OpTypeFloat 32
    %v4float = OpTypeVector %float 4
        %int = OpTypeInt 32 1
         %12 = OpTypeImage %float 2D 0 1 0 1 Unknown
         %13 = OpTypeSampledImage %12
%_ptr_UniformConstant_13 = OpTypePointer UniformConstant %13
%_ptr_Input_v4float = OpTypePointer Input %v4float
%_ptr_Output_v4float = OpTypePointer Output %v4float
       %tex_ = OpVariable %_ptr_UniformConstant_13 UniformConstant
%gl_FragCoord = OpVariable %_ptr_Input_v4float Input
      %color = OpVariable %_ptr_Output_v4float Output
 %float_n0_5 = OpConstant %float -0.5
       %main = OpFunction %void None %8
         %18 = OpLabel
               OpLine %5 2 1
         %19 = OpLoad %v4float %gl_FragCoord
         %20 = OpCompositeExtract %float %19 0
         %21 = OpConvertFToS %int %20
               OpSelectionMerge %22 DontFlatten
               OpSwitch %21 %23 -1 %24 7 %24
         %24 = OpLabel
         %25 = OpLoad %13 %tex_
         %26 = OpImageSampleExplicitLod %v4float %25 %19 Lod %float_n0_5
               OpBranch %22
         %23 = OpLabel
         %27 = OpExtInst %v4float %1 Sin %19
               OpBranch %22
         %22 = OpLabel
         %28 = OpPhi %v4float %26 %24 %27 %23
         %29 = OpFAdd %v4float %28 %19
         %30 = OpFAdd %v4float %29 %19
         %31 = OpFNegate %v4float %30
         %32 = OpVectorTimesScalar %v4float %31 %float_n0_5
               OpStore %color %32 Volatile|Aligned 16
               OpReturn
               OpFunctionEnd
`;

export const instruction = (op: number, ...operands: number[]) => [
  ((operands.length + 1) << 16) | op,
  ...operands,
];

export const moduleOf = (bound: number, ...instructions: number[][]) =>
  Uint32Array.from([0x07230203, 0x10000, 0, bound, 0, ...instructions.flat()]);

export const body = (words: Uint32Array) => [...words.subarray(5)];

export function stringWords(text: string): number[] {
  const bytes = new Uint8Array((Buffer.byteLength(text) + 4) & ~3);
  bytes.set(Buffer.from(text));
  return [...new Uint32Array(bytes.buffer)];
}

/** The diagnostic of a call that must fail. */
export function errorOf(call: () => unknown): Diagnostic {
  try {
    call();
  } catch (error) {
    if (error instanceof ShaderError) return error.diagnostics[0];
    throw error;
  }
  assert.fail("it was accepted");
}

/** The result of a call that may fail, but only with a ShaderError. */
export function attempt<T>(call: () => T): T | Diagnostic {
  try {
    return call();
  } catch (error) {
    if (error instanceof ShaderError) return error.diagnostics[0];
    throw error;
  }
}

/** Their operands depend on other instructions, so examples cover them. */
const CONTEXTUAL = [
  Op.Constant,
  Op.SpecConstant,
  Op.SpecConstantOp,
  Op.Switch,
  Op.ExtInst,
  Op.ExtInstWithForwardRefsKHR,
];

export const plainOpcodes = (): number[] => {
  const table = instructionTable();
  const all = new Set(Array.from(table.names(), (name) => table.named(name).value));
  return [...all].filter((op) => !CONTEXTUAL.includes(op));
};

/** An instruction that fits the grammar. `pick(n)` chooses a number below n. */
export function randomInstruction(op: number, resultId: number, pick: (n: number) => number) {
  const id = () => 1 + pick(9);
  function operand(kind: OperandKind): number[] {
    const { name, isMask, enumerants } = kindInfo(kind);
    if (kind === OperandKind.IdResult) return [resultId];
    if (name.startsWith("Id")) return [id()];
    if (name.startsWith("Pair")) return [id(), id()];
    if (kind === OperandKind.LiteralString) return stringWords(["", "a", "main", "é (x)"][pick(4)]);
    if (name.startsWith("Literal")) return [pick(2)];
    const names = [...enumerants.names()];
    const chosen = Array.from({ length: isMask ? 2 : 1 }, () =>
      enumerants.named(names[pick(names.length)]),
    );
    const entries = [...new Set(chosen)].sort((a, b) => a.value - b.value);
    const value = entries.reduce((all, entry) => all | entry.value, 0);
    return [value, ...entries.flatMap((entry) => operands(entry.operands))];
  }
  function operands(list: readonly OperandInfo[]): number[] {
    const words = [];
    for (const { kind, quantifier } of list) {
      const count =
        quantifier === Quantifier.One ? 1 : pick(quantifier === Quantifier.Many ? 4 : 2);
      if (count === 0) break;
      for (let i = 0; i < count; i++) words.push(...operand(kind));
    }
    return words;
  }
  return instruction(op, ...operands(instructionTable().get(op).operands));
}

export const picker = fc.gen().map((draw) => (n: number) => draw(fc.nat, n - 1));

/** A few words of a module changed, and perhaps its end cut off. */
export const damaged = (words: Uint32Array) =>
  fc
    .tuple(
      fc.array(
        fc.tuple(
          fc.nat(words.length - 1),
          fc.oneof(
            fc.nat(40),
            fc.integer(),
            fc.nat(400).map((n) => n << 14),
          ),
        ),
        { maxLength: 3 },
      ),
      fc.option(fc.nat(words.length), { freq: 2 }),
    )
    .map(([changes, length]) => {
      const copy = words.slice(0, length ?? words.length);
      for (const [at, word] of changes) copy[at] = word;
      return copy;
    });

/** A text with a typing mistake. */
export const mistyped = (text: string) =>
  fc
    .tuple(
      fc.nat(text.length),
      fc.nat(6),
      fc.string({ unit: fc.constantFrom(...'%=!"\\;|():- \n\0é0x9Op.'), maxLength: 3 }),
    )
    .map(([at, removed, inserted]) => text.slice(0, at) + inserted + text.slice(at + removed));
