// Spells a module's declarations. Printing changes nothing, so it can run twice.

import { decorationValue } from "../../ir/annotations.js";
import { Flag, Instruction } from "../../ir/instruction.js";
import { isPlace } from "../../ir/pointers.js";
import { isAggregate, isHandle } from "../../ir/types.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import type { Analysis } from "../text/print/analysis.js";
import { CStatementPrinter } from "../text/print/c-statements.js";
import { paragraphs } from "../text/print/paragraphs.js";
import type { Marker } from "../text/print/source-map.js";
import { attributesOfEntry, attributesOfSlot } from "./attributes.js";
import { MslContext } from "./context.js";
import { firstWithId } from "./function-constants.js";
import { isLongerThan, MslExpressionPrinter } from "./print-expressions.js";
import { MslGlobalPrinter, type Reception } from "./print-globals.js";
import { MslTypePrinter } from "./print-types.js";
import { STAGE_WORDS } from "./stages.js";

/** Parameters that are longer than this together take a line each. */
const MAX_PARAMETERS_WIDTH = 80;

export class MslModulePrinter {
  private readonly types: MslTypePrinter;
  private readonly expressions: MslExpressionPrinter;
  private readonly globals: MslGlobalPrinter;
  private readonly statements: CStatementPrinter;

  constructor(
    private readonly context: MslContext,
    private readonly analysis: Analysis,
    private readonly mark: Marker,
  ) {
    this.types = new MslTypePrinter(context, analysis.names, mark);
    this.expressions = new MslExpressionPrinter(context, analysis, this.types, mark);
    this.globals = new MslGlobalPrinter(
      context,
      analysis.names,
      this.types,
      this.expressions,
      mark,
    );
    this.statements = new CStatementPrinter(this.expressions, mark);
  }

  text(): string {
    const { context, types } = this;
    const { constants, variables, bodies } = this.analysis;
    const printAll = (
      list: readonly Instruction[],
      print: (each: Instruction) => string,
    ): string[] => list.map((each) => this.mark((types.position = each.position)) + print(each));

    const reception = this.globals.reception();
    const fixed = [...constants, ...variables.filter((each) => context.constantGlobals.has(each))];
    const head = paragraphs(printAll(fixed, (each) => this.constant(each)));
    const functions = printAll([...bodies.keys()], (fn) =>
      fn === context.entry.fn ? this.entry(reception) : this.function(fn),
    );
    const body = [...context.prelude, ...functions].join("\n\n");
    // Only now is it known which structs there are.
    return `#include <metal_stdlib>\nusing namespace metal;\n\n${types.declarations}${reception.structs}${head}${body}\n`;
  }

  private constant(constant: Instruction): string {
    const { op, type, operands, flags } = constant;
    const { expressions, types } = this;
    const name = this.analysis.names.of(constant);
    expressions.common.indent = "";
    if (op === Op.Variable)
      return `constant ${types.name(type.element)} ${name} = ${expressions.initializer(operands[0])};`;
    const head = `constant ${types.name(type)} ${name}`;
    const value = expressions.definition(constant);
    if (op === Op.Constant)
      return `${head} = ${isAggregate(type) ? value.slice(types.name(type).length) : value};`;
    const attribute = `[[function_constant(${decorationValue(constant, Decoration.SpecId)})]]`;
    if (flags & Flag.NoDefault) return `${head} ${attribute};`;
    // A function constant has no default of its own.
    const first = firstWithId(this.context, constant);
    const given = `${this.analysis.names.of(first)}_given`;
    const cast = first.type === type ? given : `as_type<${types.name(type)}>(${given})`;
    const declared = first === constant ? `${head}_given ${attribute};\n` : "";
    return `${declared}${head} = is_function_constant_defined(${given}) ? ${cast} : ${value};`;
  }

  private signature(fn: Instruction, parameters: readonly string[], isSpread: boolean): string {
    const list = parameters.join(", ");
    const isLong = parameters.length > 1 && (isSpread || isLongerThan(list, MAX_PARAMETERS_WIDTH));
    this.types.position = fn.position;
    return `${this.types.name(fn.type)} ${this.analysis.names.of(fn)}(${isLong ? `\n  ${parameters.join(",\n  ")}\n` : list})`;
  }

  private parameter(parameter: Instruction): string {
    const { type } = parameter;
    const name = this.analysis.names.of(parameter);
    if (!isPlace(parameter)) return `${this.types.name(type)} ${name}`;
    const held = this.types.name(type.element);
    return isHandle(type.element) ? `${held} ${name}` : `thread ${held}& ${name}`;
  }

  private function(fn: Instruction): string {
    const parameters = [
      ...fn.operands.map((parameter) => this.parameter(parameter)),
      ...(this.context.handedOn.get(fn) ?? []).map((global) => this.globals.parameter(global)),
    ];
    return `static ${this.signature(fn, parameters, false)} ${this.statements.block(this.analysis.bodies.get(fn) ?? [], "")}`;
  }

  private entry({ parameters, locals }: Reception): string {
    const { context, mark } = this;
    const { fn, stage } = context.entry;
    const inputs = fn.operands.map((parameter) => {
      const slot = context.carried.get(parameter);
      return `${mark(parameter.position)}${this.parameter(parameter)} ${slot ? attributesOfSlot(context, slot) : "[[stage_in]]"}`;
    });
    const head = `${attributesOfEntry(context.entry)}${mark(fn.position)}${STAGE_WORDS[stage]} ${this.signature(fn, [...inputs, ...parameters], true)}`;
    const first = locals.map((line) => `  ${line.replaceAll("\n", "\n  ")}\n`).join("");
    return `${head} ${this.statements.block(this.analysis.bodies.get(fn) ?? [], "", first)}`;
  }
}
