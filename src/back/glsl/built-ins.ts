// SPIR-V may hold a built-in in a variable or in a block, with integers of either sign. This sends
// every access to the place where GLSL has it: a variable, or a member of an array like `gl_in`.
import { unsupported } from "../../base/diagnostics.js";
import { type Annotated, hasDecoration, NO_ANNOTATIONS } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, typeWithSign } from "../../ir/emit/casts.js";
import { accessPath } from "../../ir/emit/paths.js";
import { composed, type Place, redirectAccesses, typeAt } from "../../ir/emit/places.js";
import { term } from "../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import {
  isBasic,
  Member,
  NO_OFFSET,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { builtInIn, builtInInput, holdsBuiltIns, isArrayed, isVarying } from "../../ir/varyings.js";
import { deriveInput } from "../../lower/shared/derived-inputs.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { builtInVariable } from "./built-in-table.js";
import type { GlslContext } from "./context.js";
import { plainTypeName } from "./type-names.js";

const PER_VERTEX: readonly BuiltIn[] = [
  BuiltIn.Position,
  BuiltIn.PointSize,
  BuiltIn.ClipDistance,
  BuiltIn.CullDistance,
];
const PER_PRIMITIVE: readonly BuiltIn[] = [
  BuiltIn.PrimitiveId,
  BuiltIn.Layer,
  BuiltIn.ViewportIndex,
  BuiltIn.CullPrimitiveEXT,
  BuiltIn.PrimitiveShadingRateKHR,
];

const DEPTH_LAYOUTS: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.DepthGreater]: "depth_greater",
  [ExecutionMode.DepthLess]: "depth_less",
  [ExecutionMode.DepthUnchanged]: "depth_unchanged",
};

const isDistances = (holder: Annotated): boolean =>
  builtInIn(holder) === BuiltIn.ClipDistance || builtInIn(holder) === BuiltIn.CullDistance;

class BuiltIns {
  /** By name. */
  readonly variables = new Map<string, Instruction>();

  constructor(private readonly context: GlslContext) {}

  place(builder: Builder, source: Instruction, path: readonly Instruction[]): Place {
    const type = path.reduce(typeAt, source.type.element);
    const whole = composed(builder, type, (index) => this.place(builder, source, [...path, index]));
    const pointer = isBasic(type) && this.pointer(builder, source, path);
    if (!pointer) return whole;
    return {
      ...whole,
      pointer: () => pointer,
      load: () => castTo(builder, builder.load(pointer), type),
      store: (value) => void builder.store(pointer, castTo(builder, value, pointer.type.element)),
    };
  }

  /** Undefined if the path ends before it reaches one built-in of one vertex. */
  private pointer(
    builder: Builder,
    source: Instruction,
    path: readonly Instruction[],
  ): Instruction | undefined {
    const { context } = this;
    const rest = [...path];
    let type = source.type.element;
    let holder: Annotated = source;
    const own = builtInIn(source);
    const hasVertices =
      isArrayed(source, context.entry.stage) &&
      (own === undefined || PER_VERTEX.includes(own) || PER_PRIMITIVE.includes(own));
    if (rest.length < Number(hasVertices) + Number(own === undefined)) return undefined;
    const vertex = hasVertices ? rest.shift() : undefined;
    const count = type.count;
    if (vertex) type = type.element;
    if (own === undefined) {
      if (type.kind !== TypeKind.Struct) context.refuse("such array of built-ins", source.position);
      const member = type.members[numberOf(rest.shift() as Instruction)];
      [holder, type] = [member, member.type];
    }

    const builtIn = builtInIn(holder) as BuiltIn;
    const isInput = source.type.storage === StorageClass.Input;
    const { name, signed, extension } =
      builtInVariable(context, builtIn, isInput) ??
      context.refuse(`built-in like ${builtInName(builtIn)}`, builder.position);
    if (extension) context.extensions.add(extension);
    if (
      hasDecoration(source, Decoration.XfbBuffer) &&
      (holder === source || (holder as Member).offset !== NO_OFFSET)
    ) {
      unsupported("transform feedback of a built-in cannot be written as GLSL", source.position);
    }
    const withOwnSign = (part: Type): Type =>
      part.kind === TypeKind.Array
        ? context.module.arrayLike(part, withOwnSign(part.element))
        : typeWithSign(part, signed);
    const declared = new Member(name, withOwnSign(type), source.position);
    declared.annotations = holder.annotations;
    if (!vertex) return accessPath(builder, this.variable(declared, source), rest);

    const array = this.arrayFor(builtIn, source, count);
    const members = array.type.element.element.members as Member[];
    if (!members.some((member) => member.name === name)) {
      members.push(declared);
      context.fixedNames.set(declared, name);
    }
    const index = context.module.int(members.findIndex((member) => member.name === name));
    return builder.access(array, [vertex, index, ...rest]);
  }

  private variable(
    { name, type, annotations }: Pick<Member, "name" | "type" | "annotations">,
    source: Instruction,
  ): Instruction {
    const { module, fixedNames } = this.context;
    const key = `${source.type.storage} ${name}`;
    let variable = this.variables.get(key);
    if (variable) return variable;
    variable = module.create(
      Op.Variable,
      pointerTo(type, source.type.storage),
      [],
      source.position,
    );
    variable.name = name;
    variable.annotations = annotations;
    fixedNames.set(variable, name);
    this.variables.set(key, variable);
    return variable;
  }

  private arrayFor(builtIn: BuiltIn, source: Instruction, count: number): Instruction {
    const { module, entry, structs } = this.context;
    const isVertex = PER_VERTEX.includes(builtIn);
    const [name, blockName] =
      entry.stage !== "mesh"
        ? [source.type.storage === StorageClass.Input ? "gl_in" : "gl_out", "gl_PerVertex"]
        : isVertex
          ? ["gl_MeshVerticesEXT", "gl_MeshPerVertexEXT"]
          : ["gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT"];
    const block = structOf(blockName, []);
    structs.isolate(block);
    return this.variable(
      { name, type: module.arrayOf(block, count), annotations: NO_ANNOTATIONS },
      source,
    );
  }
}

/** A built-in is declared again only to give it a size or a qualifier. */
function redeclare(context: GlslContext, variable: Instruction): void {
  const { redeclarations, entry } = context;
  const {
    name,
    type: { element, storage },
  } = variable;
  const direction = storage === StorageClass.Input ? "in" : "out";
  const declaration = (member: string, type: Type): string =>
    type.kind === TypeKind.Array
      ? `float ${member}[${type.count}];`
      : `${plainTypeName(type)} ${member};`;
  const isInvariant = (holder: Annotated): boolean =>
    direction === "out" && hasDecoration(holder, Decoration.Invariant);
  const { members, name: blockName } = withoutArrays(element);
  if (members.some((member) => isDistances(member) || isInvariant(member))) {
    const lines = members.map(
      (member) =>
        `  ${isInvariant(member) ? "invariant " : ""}${declaration(member.name, member.type)}\n`,
    );
    redeclarations.add(`${direction} ${blockName} {\n${lines.join("")}} ${name}[];`);
  }
  if (isDistances(variable)) redeclarations.add(`${direction} ${declaration(name, element)}`);
  if (isInvariant(variable)) redeclarations.add(`invariant ${name};`);
  if (builtInIn(variable) === BuiltIn.FragCoord && context.options.isOriginUpperLeft) {
    if (context.profile.isEs)
      context.refuse(
        "origin at the upper left",
        variable.position,
        "use the option keepConventions",
      );
    redeclarations.add(`layout(origin_upper_left) in vec4 ${name};`);
  }
  if (builtInIn(variable) !== BuiltIn.FragDepth || !context.has("depth layouts")) return;
  for (const layout of entry.modes.flatMap(({ mode }) => DEPTH_LAYOUTS[mode] ?? [])) {
    redeclarations.add(`layout(${layout}) out float ${name};`);
  }
}

export function lowerBuiltIns(context: GlslContext): void {
  const { module, entry } = context;
  const sources = new Set(
    module.globals.filter((variable) => isVarying(variable) && holdsBuiltIns(variable)),
  );
  const builtIns = new BuiltIns(context);

  redirectAccesses(
    module,
    (variable) => sources.has(variable),
    (builder, source, path) => builtIns.place(builder, source, path),
    ({ operands, position }, { pointer }) => {
      operands[0] = pointer?.() ?? context.refuse("pointer to a block of built-ins", position);
      return undefined;
    },
  );
  const variables = [...builtIns.variables.values()];
  for (const variable of variables) redeclare(context, variable);
  const replaced = (list: Instruction[]): Instruction[] => [
    ...list.filter((each) => !sources.has(each)),
    ...variables,
  ];
  module.globals = replaced(module.globals);
  entry.varyings = replaced(entry.varyings);
}

/** OpenGL's index of an instance starts at 0, whichever instance the draw starts at. */
export function addFirstInstance({ module, entry }: GlslContext): void {
  const index = module.globals.find((each) => builtInIn(each) === BuiltIn.InstanceIndex);
  if (!index) return;
  deriveInput(module, index, (builder) => {
    const { element } = index.type;
    const first = builder.load(builtInInput(module, entry, BuiltIn.BaseInstance, element));
    return term(builder, builder.load(index)).plus(castTo(builder, first, element)).value;
  });
}
