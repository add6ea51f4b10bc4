// Spells a module's declarations. It can run twice, and gives the same text.

import { decorationValue } from "../../ir/annotations.js";
import { Flag, Instruction } from "../../ir/instruction.js";
import { isPlace } from "../../ir/pointers.js";
import { isScalar, TypeKind } from "../../ir/types.js";
import { builtInIn } from "../../ir/varyings.js";
import { Decoration, Op, OperandKind, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { enumerantName } from "../../spirv/text/names.js";
import type { Analysis } from "../text/print/analysis.js";
import { CStatementPrinter } from "../text/print/c-statements.js";
import { paragraphs } from "../text/print/paragraphs.js";
import type { Marker } from "../text/print/source-map.js";
import { isExchanged } from "./buffers.js";
import { HlslContext, type Port } from "./context.js";
import { HlslExpressionPrinter } from "./print-expressions.js";
import { resourceDeclaration } from "./print-resources.js";
import { HlslTypePrinter } from "./print-types.js";
import { needsRegister } from "./registers.js";
import { BY_API } from "./stages/derived-inputs.js";

/** Parameters that are longer than this together take a line each. */
const MAX_PARAMETERS_WIDTH = 80;

const forVulkan = (vulkan: string, otherwise: string): string =>
  `#ifdef __spirv__\n${vulkan}\n#else\n${otherwise}\n#endif`;

export class HlslModulePrinter {
  private readonly types: HlslTypePrinter;
  private readonly expressions: HlslExpressionPrinter;
  private readonly statements: CStatementPrinter;

  constructor(
    private readonly context: HlslContext,
    private readonly analysis: Analysis,
    /** The ports that each function takes. */
    private readonly passed: ReadonlyMap<Instruction, readonly Instruction[]>,
    private readonly mark: Marker,
  ) {
    this.types = new HlslTypePrinter(context, analysis.names, mark);
    this.expressions = new HlslExpressionPrinter(context, analysis, this.types, passed, mark);
    this.statements = new CStatementPrinter(this.expressions, mark);
  }

  text(): string {
    const { context, types, analysis } = this;
    const { constants, variables, bodies, names } = analysis;
    const printAll = (list: readonly Instruction[], print: (each: Instruction) => string): string =>
      paragraphs(
        list.map((each) => {
          types.position = each.position;
          const text = print(each);
          // A directive must start its line.
          return text.startsWith("#") ? text : this.mark(each.position) + text;
        }),
      );
    const macro = (chosen: string): string => `#define ${BY_API}(vulkan, direct3d) (${chosen})`;
    // A struct's arrays may need the scalars, and the other constants may need the structs.
    const early = [
      context.choosesByApi ? `${forVulkan(macro("vulkan"), macro("direct3d"))}\n\n` : "",
      printAll(
        constants.filter(({ type }) => isScalar(type)),
        (each) => this.constant(each),
      ),
    ];
    const helpers = new Set(context.helpers.values());
    const functions = [...bodies.keys()].sort(
      (a, b) => Number(helpers.has(b)) - Number(helpers.has(a)),
    );
    const late = [
      printAll(
        constants.filter(({ type }) => !isScalar(type)),
        (each) => this.constant(each),
      ),
      printAll(variables.filter(needsRegister), (each) =>
        resourceDeclaration(context, types, names, each),
      ),
      printAll(
        variables.filter((each) => !needsRegister(each) && !context.ports.has(each)),
        (each) => this.variable(each),
      ),
      ...functions.map((fn) => printAll([fn], () => this.function(fn))),
    ];
    // Only now is it known which structs there are.
    return [...early, types.declarations, ...late].join("").slice(0, -1);
  }

  private constant(constant: Instruction): string {
    const declaration = `const ${this.types.declaration(constant.type, this.analysis.names.of(constant))}`;
    const value = this.expressions.definition(constant);
    if (constant.op === Op.Constant) return `static ${declaration} = ${value};`;
    const id = decorationValue(constant, Decoration.SpecId);
    const macro = `SPEC_CONSTANT_${id ?? this.analysis.names.of(constant)}`;
    const setTo = (source: string): string =>
      `${this.mark(constant.position)}static ${declaration} = ${source};`;
    // Without a default, whoever compiles the text has to give the value.
    const settable =
      constant.flags & Flag.NoDefault
        ? setTo(macro)
        : `#ifdef ${macro}\n${setTo(macro)}\n#else\n${setTo(value)}\n#endif`;
    if (!this.context.hasVulkanAttributes || id === undefined) return settable;
    return forVulkan(`[[vk::constant_id(${id})]] ${declaration} = ${value};`, settable);
  }

  private variable(variable: Instruction): string {
    const { context } = this;
    const { type, operands, position } = variable;
    const declaration = this.types.declaration(type.element, this.analysis.names.of(variable));
    const builtIn = builtInIn(variable);
    if (builtIn !== undefined)
      return `#ifdef __spirv__\n[[vk::ext_builtin_input(${builtIn})]] static const ${declaration};\n#endif`;
    const { storage, element } = type;
    if (storage === StorageClass.Workgroup && element.isBlock)
      context.refuse("blocks of shared memory", position);
    const isFromTask = storage === StorageClass.TaskPayloadWorkgroupEXT;
    if (storage === StorageClass.Workgroup || (isFromTask && context.entry.stage === "task"))
      return `groupshared ${declaration};`;
    if (storage !== StorageClass.Private && !isExchanged(variable))
      context.refuse(`${enumerantName(OperandKind.StorageClass, storage)} memory`, position);
    return `static ${declaration}${operands.length > 0 ? ` = ${this.expressions.common.value(operands[0])}` : ""};`;
  }

  private port(variable: Instruction, isOfEntry: boolean): string {
    const { types, context } = this;
    const { keywords = "", direction, template } = context.ports.get(variable) as Port;
    const { element } = variable.type;
    const name = this.analysis.names.of(variable);
    const label = isOfEntry ? context.labels.get(variable) : undefined;
    const argument = (): string =>
      element.kind === TypeKind.Array
        ? `${types.name(element.element)}, ${element.count}`
        : types.name(element);
    const declaration = template
      ? `${template}<${argument()}> ${name}`
      : types.declaration(element, name);
    return label
      ? `${label.qualifiers}${declaration} : ${label.semantic}`
      : (isOfEntry ? keywords : direction) + declaration;
  }

  private entryAttributes(): string {
    const { entry, attributes, patchFunction } = this.context;
    const all = [...attributes];
    if (patchFunction) all.push(`patchconstantfunc("${this.analysis.names.of(patchFunction)}")`);
    const size = (each: Instruction): string =>
      each.op === Op.SpecConstant ? this.analysis.names.of(each) : String(each.value);
    if (entry.workgroupSize) all.push(`numthreads(${entry.workgroupSize.map(size).join(", ")})`);
    return all.map((each) => `[${each}]\n`).join("");
  }

  private function(fn: Instruction): string {
    const { context, types } = this;
    const { names, bodies } = this.analysis;
    const isMain = fn === context.entry.fn;
    const isEntry = isMain || fn === context.patchFunction;
    const ports = isMain ? [...context.ports.keys()] : (this.passed.get(fn) ?? []);
    const isLocal = (port: Instruction): boolean =>
      isEntry && context.ports.get(port)?.keywords === undefined;
    const parameters = [
      ...fn.operands.map((parameter) => {
        const type = isPlace(parameter) ? parameter.type.element : parameter.type;
        const isCopiedOut = isPlace(parameter) && parameter.type.storage === StorageClass.Function;
        return (isCopiedOut ? "inout " : "") + types.declaration(type, names.of(parameter));
      }),
      ...ports.filter((port) => !isLocal(port)).map((port) => this.port(port, isEntry)),
    ];
    const locals = ports.filter(isLocal).map((port) => {
      const type = types.name(port.type.element);
      return `  ${type} ${names.of(port)} = (${type})0;\n`;
    });
    let list = parameters.join(", ");
    if (isEntry && list.length > MAX_PARAMETERS_WIDTH) list = `\n  ${parameters.join(",\n  ")}\n`;
    const attributes = isMain ? this.entryAttributes() + this.mark(fn.position) : "";
    const head = `${attributes}${types.result(fn.type)} ${names.of(fn)}(${list})`;
    return `${head} ${this.statements.block(bodies.get(fn) ?? [], "", locals.join(""))}`;
  }
}
