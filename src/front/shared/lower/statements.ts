import { mapped } from "../../../base/lists.js";
import { Builder } from "../../../ir/builder.js";
import { canReachEnd } from "../../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction, type Value } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { isFloating } from "../../../ir/traits.js";
import { VOID, withoutArrays } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  type FunctionDefinition,
  type Hints,
  Role,
  type Statement,
  StatementKind,
  type Variable,
} from "../tree.js";
import { ExpressionLowering, precisionFlag, type Surroundings } from "./expressions.js";

type StatementOf<K extends StatementKind> = Extract<Statement, { kind: K }>;

export function variableFlags({ precision, type, isPrecise, isNonUniform }: Variable): Flag {
  const element = withoutArrays(type);
  // A texture's precision is that of its texels.
  const numeric = element.image
    ? (element.element.image ? element.element : element).element
    : element;
  return (
    precisionFlag(precision, numeric) |
    (isPrecise ? Flag.Precise : Flag.None) |
    (isNonUniform ? Flag.NonUniform : Flag.None)
  );
}

/** Lowers the bodies of functions, one at a time. */
export class StatementLowering {
  private readonly builder: Builder;
  private readonly expressions: ExpressionLowering;
  private breakTarget: Instruction | undefined = undefined;
  private continueTarget: Instruction | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly surroundings: Surroundings,
    /** Gives every local memory, so that a debugger can show it. */
    private readonly keepsVariables: boolean,
  ) {
    this.builder = new Builder(module);
    this.expressions = new ExpressionLowering(this.builder, surroundings);
  }

  /** `prologue` runs first. */
  function(fn: Instruction, definition: FunctionDefinition, prologue: readonly Variable[]): void {
    const { builder } = this;
    builder.block = bodyOf(fn);
    builder.position = definition.position;
    for (let i = 0; i < fn.operands.length; i++) {
      const parameter = definition.parameters[i];
      parameter.lowered = fn.operands[i];
      if (parameter.role === Role.Parameter && this.needsMemory(parameter)) {
        builder.position = parameter.position;
        this.allocate(parameter, fn.operands[i]);
      }
    }
    for (const { lowered, initializer } of prologue) {
      builder.store(lowered as Instruction, this.expressions.value(initializer as Expression));
    }
    this.statements(definition.body);
    if (fn.type !== VOID && canReachEnd(bodyOf(fn))) {
      builder.emit(Op.ReturnValue, VOID, [this.module.undefined(fn.type)]);
    }
  }

  private statements(statements: readonly Statement[]): void {
    for (const statement of statements) this.statement(statement);
  }

  private block(block: Block, statements: readonly Statement[]): void {
    const outer = this.builder.block;
    this.builder.block = block;
    this.statements(statements);
    this.builder.block = outer;
  }

  private statement(statement: Statement): void {
    const { expressions } = this;
    this.builder.position = statement.position;
    switch (statement.kind) {
      case StatementKind.Evaluate:
        expressions.value(statement.expression);
        break;
      case StatementKind.Declare:
        this.declare(statement.variable, statement.initializer);
        break;
      case StatementKind.If:
        this.if(statement);
        break;
      case StatementKind.Loop:
        this.loop(statement);
        break;
      case StatementKind.Switch:
        this.switch(statement);
        break;
      case StatementKind.Break:
        expressions.terminate(Ir.Break, [this.breakTarget as Instruction]);
        break;
      case StatementKind.Continue:
        expressions.terminate(Ir.Continue, [this.continueTarget as Instruction]);
        break;
      case StatementKind.Return: {
        const value = statement.value && expressions.value(statement.value);
        this.builder.position = statement.position;
        if (value && value.type !== VOID) expressions.terminate(Op.ReturnValue, [value]);
        else expressions.terminate(Op.Return, []);
      }
    }
  }

  private needsMemory({ isWritten, isIndexed, isPrecise, isNonUniform }: Variable): boolean {
    // Text can index a value. SPIR-V would copy it into memory for each index.
    return (
      isWritten ||
      isPrecise ||
      isNonUniform ||
      this.keepsVariables ||
      (isIndexed && !this.surroundings.keepsConstants)
    );
  }

  private allocate(variable: Variable, initializer: Instruction | undefined): void {
    const memory = this.builder.variable(variable.name, variable.type, initializer);
    memory.flags = variableFlags(variable);
    if (this.keepsVariables && variable.name) memory.flags |= Flag.Declared;
    memory.annotations = variable.annotations;
    variable.lowered = memory;
  }

  private declare(variable: Variable, initializer: Expression | undefined): void {
    const { builder } = this;
    const isConstant = variable.role === Role.Constant;
    if (isConstant && !this.surroundings.keepsConstants) {
      // Its uses stay constants, and only a debugger looks at this.
      if (!this.keepsVariables || !initializer) return;
      const shown = builder.variable(
        variable.name,
        variable.type,
        this.expressions.value(initializer),
      );
      shown.flags = Flag.Declared;
      return;
    }

    const firstNew = this.module.instructionCount;
    let value = initializer && this.expressions.value(initializer);
    builder.position = variable.position;
    if (!value || (!isConstant && this.needsMemory(variable)))
      return this.allocate(variable, value);

    if (value.index < firstNew || isFloating(value.op)) {
      value = builder.emit(Op.CopyObject, value.type, [value]);
    }
    value.name = variable.name;
    if (isConstant) value.flags |= Flag.Constant;
    variable.lowered = value;
  }

  private hinted(construct: Instruction, hints: Hints): Instruction {
    for (const hint of hints) construct.operands.push(this.module.literal(hint));
    return construct;
  }

  private if({ condition, then, otherwise, hints, position }: StatementOf<StatementKind.If>): void {
    const value = this.expressions.value(condition);
    this.builder.position = position;
    const { blocks } = this.hinted(this.builder.if(value), hints);
    this.block(blocks[0], then);
    this.block(blocks[1], otherwise);
  }

  private loop(statement: StatementOf<StatementKind.Loop>): void {
    const { builder, breakTarget, continueTarget } = this;
    const loop = this.hinted(builder.loop(), statement.hints);
    const outer = builder.block;
    this.breakTarget = this.continueTarget = loop;
    builder.block = loop.blocks[0];
    this.test(statement.firstTest, loop);
    this.statements(statement.body);
    builder.block = loop.blocks[1];
    this.statements(statement.continuing);
    this.test(statement.lastTest, loop);
    builder.block = outer;
    this.breakTarget = breakTarget;
    this.continueTarget = continueTarget;
  }

  private test(condition: Expression | undefined, loop: Instruction): void {
    if (!condition || condition.value === true) return;
    this.builder.breakUnless(this.expressions.value(condition), loop);
  }

  private switch({ selector, cases, hints, position }: StatementOf<StatementKind.Switch>): void {
    const { builder, module, breakTarget } = this;
    const value = this.expressions.value(selector);
    builder.position = position;
    const construct = (this.breakTarget = this.hinted(builder.switch(value), hints));
    for (const source of cases) {
      builder.position = source.position;
      const constants = mapped(source.values, (label) =>
        module.constant(value.type, label.value as Value),
      );
      const clause = builder.case(construct, constants);
      if (source.isDefault) clause.flags |= Flag.DefaultCase;
      const [body] = clause.blocks;
      this.block(body, source.body);
      if (body.at(-1)?.op === Ir.Break) {
        body.pop();
      } else if (source.fallsThrough && source !== cases.at(-1) && canReachEnd(body)) {
        body.push(module.create(Ir.Fallthrough, VOID, [], source.position));
      }
    }
    this.breakTarget = breakTarget;
  }
}
