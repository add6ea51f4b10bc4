// Spells a module's directives and declarations. It can run twice, and gives the same text.
import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { isPlace } from "../../ir/pointers.js";
import {
  isHandle,
  isRuntimeArray,
  isScalar,
  type Member,
  NO_OFFSET,
  type Type,
  withoutArrays,
} from "../../ir/types.js";
import { isVarying } from "../../ir/varyings.js";
import {
  Decoration,
  Dim,
  Op,
  OperandKind,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../spirv/grammar/grammar.js";
import { isInterpolated } from "../text/passes/varying-parts.js";
import type { Analysis } from "../text/print/analysis.js";
import { CStatementPrinter } from "../text/print/c-statements.js";
import { paragraphs } from "../text/print/paragraphs.js";
import type { Marker } from "../text/print/source-map.js";
import { addressedLayout, PADDING } from "./buffers.js";
import type { BlockLayout, GlslContext } from "./context.js";
import type { StageModes } from "./modes.js";
import { GlslExpressionPrinter } from "./print-expressions.js";
import { GlslStatementSpeller } from "./print-statements.js";
import { GlslTypePrinter } from "./print-types.js";
import { versionDirective } from "./profile.js";
import {
  canCapture,
  layoutOf,
  memoryQualifiers,
  numberedQualifiers,
  varyingQualifiers,
} from "./qualifiers.js";
import { bindingName } from "./samplers.js";
import { checkFormat, formatName } from "./types.js";
import { isSizedByStage } from "./varyings.js";

const STORAGE_WORDS: Partial<Record<StorageClass, string>> = {
  [StorageClass.Private]: "",
  [StorageClass.Workgroup]: "shared ",
  [StorageClass.Input]: "in ",
  [StorageClass.Output]: "out ",
  [StorageClass.UniformConstant]: "uniform ",
  [StorageClass.Uniform]: "uniform ",
  [StorageClass.PushConstant]: "uniform ",
  [StorageClass.StorageBuffer]: "buffer ",
  [StorageClass.ShaderRecordBufferKHR]: "buffer ",
  [StorageClass.TaskPayloadWorkgroupEXT]: "taskPayloadSharedEXT ",
  [StorageClass.RayPayloadKHR]: "rayPayloadEXT ",
  [StorageClass.IncomingRayPayloadKHR]: "rayPayloadInEXT ",
  [StorageClass.CallableDataKHR]: "callableDataEXT ",
  [StorageClass.IncomingCallableDataKHR]: "callableDataInEXT ",
  [StorageClass.HitAttributeKHR]: "hitAttributeEXT ",
};

const BLOCK_KINDS: Partial<Record<StorageClass, string>> = {
  [StorageClass.PushConstant]: "push_constant",
  [StorageClass.ShaderRecordBufferKHR]: "shaderRecordEXT",
};

export class GlslModulePrinter {
  private readonly types: GlslTypePrinter;
  private readonly expressions: GlslExpressionPrinter;
  private readonly statements: CStatementPrinter;

  constructor(
    private readonly context: GlslContext,
    private readonly analysis: Analysis,
    private readonly mark: Marker,
  ) {
    this.types = new GlslTypePrinter(context, analysis.names, mark);
    this.expressions = new GlslExpressionPrinter(context, analysis, this.types, mark);
    this.statements = new CStatementPrinter(
      new GlslStatementSpeller(context, this.types, this.expressions),
      mark,
    );
  }

  text({ layouts, attributes }: StageModes): string {
    const { context, types } = this;
    const { constants, variables, bodies } = this.analysis;
    const printAll = (list: readonly Instruction[], print: (each: Instruction) => string): string =>
      paragraphs(
        list.map((each) => {
          types.position = each.position;
          return this.mark(each.position) + print(each);
        }),
      );
    // A struct's arrays may need the scalars, and the other constants may need the structs.
    const scalars = constants
      .filter((each) => isScalar(each.type) && !context.fixedNames.has(each))
      .sort((a, b) => a.operands.length - b.operands.length);
    const early = printAll(scalars, (each) => this.constant(each));
    const own = variables.filter(
      (variable) => !variable.name.startsWith("gl_") || !context.fixedNames.has(variable),
    );
    const late = [
      printAll(
        constants.filter(({ type }) => !isScalar(type)),
        (each) => this.constant(each),
      ),
      printAll(
        own.filter((each) => !isVarying(each)),
        (each) => this.variable(each),
      ),
      paragraphs([...context.redeclarations]),
      printAll(own.filter(isVarying), (each) => this.variable(each)),

      ...[...bodies.keys()].map((fn) =>
        printAll([fn], () => this.function(fn, fn === context.entry.fn ? attributes : "")),
      ),
    ];

    const references: string[] = [];
    for (const block of types.addressed) references.push(this.reference(block));
    const forward = [...types.addressed].map(
      (block) => `layout(buffer_reference) buffer ${types.blockName(block, "")};`,
    );
    // Only now is it known which structs and extensions there are.
    const head = [
      this.directives(),
      paragraphs(layouts),
      early,
      paragraphs(forward),
      types.declarations,
      paragraphs(references),
    ];
    return [...head, ...late].join("").slice(0, -1);
  }

  private directives(): string {
    const { profile, extensions } = this.context;
    const lines = [...extensions].sort().map((name) => `#extension GL_${name} : require\n`);
    const precisions = profile.isEs ? "precision highp float;\nprecision highp int;\n\n" : "";
    return `${versionDirective(profile)}\n${lines.join("")}\n${precisions}`;
  }

  private constant(constant: Instruction): string {
    const id =
      constant.op === Op.SpecConstant ? decorationValue(constant, Decoration.SpecId) : undefined;
    const declaration = this.types.declaration(constant.type, this.analysis.names.of(constant));
    return `${layoutOf(id === undefined ? [] : [`constant_id = ${id}`])}const ${declaration} = ${this.expressions.definition(constant)};`;
  }

  private bufferMembers(block: Type, { members, gaps }: BlockLayout, isStorage: boolean): string {
    return this.types.members(block, (member, i) => {
      let padding = "";
      for (let left = gaps?.[i] ?? 0; left > 0; left--)
        padding += `int ${PADDING}${member.offset - 4 * left};\n  `;
      return (
        padding + layoutOf(members[i]) + (isStorage ? memoryQualifiers(this.context, member) : "")
      );
    });
  }

  private reference(block: Type): string {
    const layout = addressedLayout(this.context, block, this.types.position);
    const qualifiers = layoutOf([
      "buffer_reference",
      layout.rules,
      `buffer_reference_align = ${block.alignment || 4}`,
    ]);
    return `${qualifiers}buffer ${this.types.blockName(block, "")} {\n${this.bufferMembers(block, layout, true)}};`;
  }

  /** Its location or its binding. Older profiles have the application give those, or go by names. */
  private numbers(variable: Instruction): string[] {
    const { context } = this;
    const { storage } = variable.type;
    const unit = context.units.get(variable);
    if (unit !== undefined) return [`binding = ${unit}`];
    const numbers = numberedQualifiers(context, variable, storage);
    if (!isVarying(variable))
      return context.has("descriptor sets") && storage !== StorageClass.PushConstant ? numbers : [];
    return (
      isInterpolated(context.entry.stage, storage)
        ? context.locatesVaryings
        : context.has("locations")
    )
      ? numbers
      : [];
  }

  /** What stands in front of a global's type. */
  private qualifiers(variable: Instruction): string {
    const { context } = this;
    const {
      type: { storage, element },
      position,
    } = variable;
    const word =
      STORAGE_WORDS[storage] ??
      context.refuse(
        `${enumerantTable(OperandKind.StorageClass).get(storage)?.name} memory`,
        position,
      );
    const { image, element: texel } = withoutArrays(element);
    const isStorageImage = image?.storage && image.dim !== Dim.SubpassData;
    if (
      image?.dim === Dim.SubpassData &&
      !hasDecoration(variable, Decoration.InputAttachmentIndex)
    ) {
      if (!element.image) context.refuse("array of input attachments without an index", position);
      context.extensions.add("EXT_optional_input_attachment_index");
    }
    const format = isStorageImage ? formatName(image.format) : undefined;
    if (format) checkFormat(context, format, texel, position);
    if (isStorageImage && !format && !hasDecoration(variable, Decoration.NonReadable))
      context.extensions.add("EXT_shader_image_load_formatted");
    if (isRuntimeArray(element) && !isVarying(variable))
      context.need("arrays without a size", position, "EXT_nonuniform_qualifier");

    const numbers = this.numbers(variable);
    const kind = context.has("descriptor sets") ? BLOCK_KINDS[storage] : undefined;
    const layout = layoutOf(
      [kind, context.layouts.get(variable)?.rules, format, ...numbers].filter(
        (part) => part !== undefined,
      ),
    );
    if (isVarying(variable)) {
      const oldWord = isInterpolated(context.entry.stage, storage) ? "varying " : "attribute ";
      return (
        layout + varyingQualifiers(context, variable) + (context.has("locations") ? word : oldWord)
      );
    }
    return (
      layout +
      (isStorageImage || storage === StorageClass.StorageBuffer
        ? memoryQualifiers(context, variable)
        : "") +
      word
    );
  }

  private variable(variable: Instruction): string {
    const { context, types } = this;
    const { storage, element } = variable.type;
    const [initializer] = variable.operands;
    const name = this.analysis.names.of(variable);
    const block = withoutArrays(element);
    const layout = context.layouts.get(variable);
    const declared = isSizedByStage(context, variable)
      ? context.module.arrayOf(element.element, 0)
      : element;
    if (!layout && !(isVarying(variable) && block.isBlock)) {
      const value =
        initializer?.op === Op.ConstantNull
          ? "{}"
          : initializer && this.expressions.value(initializer);
      return `${this.qualifiers(variable)}${types.declaration(declared, name)}${value ? ` = ${value}` : ""};`;
    }
    const blockName = types.blockName(
      variable,
      !context.has("descriptor sets") && variable.name
        ? `${block.name || "Block"}_${bindingName(variable)}`
        : block.name,
    );
    const members = layout
      ? this.bufferMembers(block, layout, storage === StorageClass.StorageBuffer)
      : types.members(block, (member) => this.varyingMember(variable, member));
    return `${this.qualifiers(variable)}${blockName} {\n${members}} ${name}${types.sizes(declared)};`;
  }

  private varyingMember(variable: Instruction, member: Member): string {
    const { storage } = variable.type;
    const isCaptured = member.offset !== NO_OFFSET && canCapture(this.context, storage);
    const captured = isCaptured ? [`xfb_offset = ${member.offset}`] : [];
    return (
      layoutOf([...numberedQualifiers(this.context, member, storage), ...captured]) +
      varyingQualifiers(this.context, variable, member)
    );
  }

  private function(fn: Instruction, attributes: string): string {
    const { names, bodies } = this.analysis;
    const parameters = fn.operands.map((parameter) => {
      const type = isPlace(parameter) ? parameter.type.element : parameter.type;
      const isCopiedOut = isPlace(parameter) && !isHandle(withoutArrays(type));
      return (isCopiedOut ? "inout " : "") + this.types.declaration(type, names.of(parameter));
    });
    const head = `${this.types.name(fn.type)} ${names.of(fn)}(${parameters.join(", ")})`;
    return `${head} ${attributes}${this.statements.block(bodies.get(fn) ?? [], "")}`;
  }
}
