// Spells a module's directives and declarations. Printing changes nothing, so it can run twice.
import { unsupported } from "../../base/diagnostics.js";
import { mapped } from "../../base/lists.js";
import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import { bindingOf, groupOf, isResource } from "../../ir/resources.js";
import { childType, isScalar, VOID } from "../../ir/types.js";
import {
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import type { Analysis } from "../text/print/analysis.js";
import type { Marker } from "../text/print/source-map.js";
import { attributesOf } from "./attributes.js";
import { needsBinding } from "./bindings.js";
import type { WgslContext } from "./context.js";
import { isFiniteValue } from "./initializers.js";
import { ExpressionPrinter } from "./print-expressions.js";
import { StatementPrinter } from "./print-statements.js";
import { TypePrinter } from "./print-types.js";

const ADDRESS_SPACES: Partial<Record<StorageClass, string>> = {
  [StorageClass.UniformConstant]: "",
  [StorageClass.Uniform]: "<uniform>",
  [StorageClass.PushConstant]: "<uniform>",
  [StorageClass.StorageBuffer]: "<storage, read_write>",
  [StorageClass.Workgroup]: "<workgroup>",
  [StorageClass.Private]: "<private>",
};

/** Parameters that are longer than this together take a line each. */
const MAX_PARAMETERS_WIDTH = 72;

const paragraph = (lines: string): string => (lines === "" ? "" : `${lines}\n`);

export class ModulePrinter {
  private readonly types: TypePrinter;
  private readonly expressions: ExpressionPrinter;
  private readonly statements: StatementPrinter;

  constructor(
    private readonly context: WgslContext,
    private readonly analysis: Analysis,
    private readonly mark: Marker,
  ) {
    this.types = new TypePrinter(context, analysis.names, analysis.constants, mark);
    this.expressions = new ExpressionPrinter(context, analysis, this.types, mark);
    this.statements = new StatementPrinter(context, analysis, this.types, this.expressions, mark);
  }

  text(): string {
    const { module, helpers } = this.context;
    const own = new Set(helpers.values());
    const { constants, variables, bodies } = this.analysis;
    const lines = (list: readonly Instruction[], print: (each: Instruction) => string): string => {
      let text = "";
      for (const each of list) {
        this.types.position = each.position;
        text += `${this.mark(each.position)}${print(each)}\n`;
      }
      return text;
    };
    const head = paragraph(lines(constants, (each) => this.constant(each)));
    const resources = lines(variables.filter(isResource), (each) => this.variable(each));
    const others = lines(
      variables.filter((each) => !isResource(each)),
      (each) => this.variable(each),
    );
    let body = paragraph(resources) + paragraph(others);
    const functions = [...own, ...module.functions.filter((fn) => !own.has(fn))];
    body += lines(
      functions.filter((fn) => bodies.has(fn)),
      (fn) => this.function(fn),
    );
    // Only now is it known which structs and extensions there are.
    return (this.directives() + head + this.types.declarations + body).slice(0, -1);
  }

  private directives(): string {
    const { enables, requires, silenced } = this.context;
    let text = "";
    for (const name of [...enables].sort()) text += `enable ${name};\n`;
    for (const name of [...requires].sort()) text += `requires ${name};\n`;
    for (const name of silenced) text += `diagnostic(off, ${name});\n`;
    return paragraph(text);
  }

  private constant(constant: Instruction): string {
    const { op, type, operands, flags } = constant;
    const name = this.analysis.names.of(constant);
    const isDerived = op === Op.SpecConstant && operands.length > 0;
    if (!isDerived && !isFiniteValue(constant.value))
      unsupported(`WGSL has no constant like '${name}', which is not finite`, constant.position);
    const value = flags & Flag.NoDefault ? "" : ` = ${this.expressions.definition(constant)}`;
    const declaration = `${name}${isScalar(type) ? `: ${this.types.name(type)}` : ""}${value};`;
    if (op === Op.Constant) return `const ${declaration}`;
    const id = decorationValue(constant, Decoration.SpecId);
    return `${id === undefined ? "" : `@id(${id}) `}override ${declaration}`;
  }

  private variable(variable: Instruction): string {
    const { type, operands, position } = variable;
    const isReadOnly =
      type.storage === StorageClass.StorageBuffer &&
      hasDecoration(variable, Decoration.NonWritable);
    const isBound = needsBinding(this.context, variable);
    // `read` is the default, and the user may have given the word another meaning.
    const readOnly = this.context.wantsName("read") ? "<storage>" : "<storage, read>";
    const space = isReadOnly
      ? readOnly
      : isResource(variable) && !isBound
        ? "<immediate>"
        : ADDRESS_SPACES[type.storage];
    if (space === undefined) {
      unsupported(`WebGPU has no memory like that of '${variable.name}'`, position);
    }
    if (type.storage !== StorageClass.StorageBuffer) this.types.checkSize(type.element);
    const binding = isBound ? `@group(${groupOf(variable)}) @binding(${bindingOf(variable)}) ` : "";
    const head = `${binding}var${space} ${this.analysis.names.of(variable)}`;
    if (operands.length > 0) return `${head} = ${this.expressions.value(operands[0])};`;
    const stored = this.context.unwrapped.has(variable) ? childType(type.element, 0) : type.element;
    return `${head}: ${this.types.name(stored)};`;
  }

  private stageAttributes({ stage, modes, workgroupSize = [] }: EntryPoint): string {
    if (stage !== "compute") return `@${stage}\n`;
    // Sizes must have one type, which abstract integers take from the others.
    const isMixed =
      new Set(workgroupSize.filter(({ op }) => op === Op.SpecConstant).map(({ type }) => type))
        .size > 1;
    const sizes = workgroupSize.map((size) => {
      if (size.op !== Op.SpecConstant) return String(size.value);
      return isMixed ? `u32(${this.expressions.value(size)})` : this.expressions.value(size);
    });
    while (sizes.at(-1) === "1") sizes.pop();
    const lanes = modes.find(({ mode }) => mode === ExecutionMode.SubgroupSize)?.operands[0];
    const subgroup = lanes ? ` @subgroup_size(${this.expressions.value(lanes)})` : "";
    return `@compute @workgroup_size(${sizes.join(", ") || 1})${subgroup}\n`;
  }

  private function(fn: Instruction): string {
    const { context } = this;
    const { names, bodies, unmentioned } = this.analysis;
    const entry = context.module.entryPoints.find((each) => each.fn === fn);
    const parameters = mapped(
      fn.operands,
      (parameter) =>
        `${attributesOf(context, parameter)}${names.of(parameter)}: ${this.types.name(parameter.type)}`,
    );
    let list = parameters.join(", ");
    if (list.length > MAX_PARAMETERS_WIDTH || (entry && parameters.length > 1)) {
      list = `\n${mapped(parameters, (text, i) => `  ${this.mark(fn.operands[i].position)}${text},\n`).join("")}`;
    }
    const result =
      fn.type === VOID ? "" : `-> ${attributesOf(context, fn)}${this.types.name(fn.type)} `;
    const head = `${entry ? this.stageAttributes(entry) + this.mark(fn.position) : ""}fn ${names.of(fn)}(${list}) ${result}`;
    const uses = mapped(
      unmentioned.get(fn) ?? [],
      (resource) => `\n  _ = ${this.expressions.argument(resource)};`,
    ).join("");
    const body = this.statements.block(bodies.get(fn) ?? [], "");
    return `${head}${uses ? `{${uses}${body === "{}" ? "\n}" : body.slice(1)}` : body}\n`;
  }
}
