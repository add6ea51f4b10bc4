// GLSL's names, from the bindings of its parser.
import { Fault } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Overload } from "../../front/glsl/builtins/row.js";
import { builtInConstants } from "../../front/glsl/builtins/constants.js";
import { builtInFunctionNames, usableOverloads } from "../../front/glsl/builtins/table.js";
import { typeOfRow } from "../../front/glsl/builtins/variable-table.js";
import {
  builtInVariableNames,
  declareBuiltInVariable,
} from "../../front/glsl/builtins/variables.js";
import { qualifierTable } from "../../front/glsl/declarations/layout-qualifiers.js";
import { extensionTable } from "../../front/glsl/language/extensions.js";
import { typeName, typeNames } from "../../front/glsl/language/type-names.js";
import { INPUTS } from "../../front/glsl/shadertoy.js";
import { hasGlPrefix } from "../../front/glsl/state/names.js";
import type { Unit } from "../../front/glsl/state/unit.js";
import { Binding, Meaning, NO_MEMBER, type UserFunction } from "../../front/glsl/syntax/binding.js";
import { keywordBinding, keywordNames } from "../../front/glsl/syntax/keywords.js";
import { GLOBAL_DEPTH } from "../../front/glsl/syntax/scopes.js";
import { Passing, type Signature as TypedSignature } from "../../front/shared/signatures.js";
import { Role, type Variable } from "../../front/shared/tree.js";
import type { Value } from "../../ir/instruction.js";
import {
  isComposite,
  type Member,
  type Type,
  TypeKind,
  vectorOf,
  withoutArrays,
} from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { NameKind, Signature } from "../interface.js";
import { bracketAfter, type Word } from "../text/words.js";
import { declarator, followsType } from "./c-like.js";
import {
  builtIn,
  builtInFunction,
  type Entity,
  type Shape,
  shapeWith,
  signatureOf,
  vectorShape,
} from "./entity.js";
import { layoutFacts, valueText, variableFacts } from "./facts.js";
import { type Declaration, Recorder } from "./recorder.js";

type Thing = Binding | UserFunction | Overload | Member;

const STORAGE_WORDS: Partial<Record<StorageClass, string>> = {
  [StorageClass.Input]: "in ",
  [StorageClass.Output]: "out ",
  [StorageClass.Uniform]: "uniform ",
  [StorageClass.UniformConstant]: "uniform ",
  [StorageClass.PushConstant]: "layout(push_constant) uniform ",
  [StorageClass.StorageBuffer]: "buffer ",
  [StorageClass.Workgroup]: "shared ",
};

const PASSING_WORDS: Partial<Record<Passing, string>> = {
  [Passing.Out]: "out ",
  [Passing.InOut]: "inout ",
  [Passing.Reference]: "inout ",
  [Passing.Constant]: "const ",
};

const shadertoyInputs = lazy(
  () =>
    new Map([...INPUTS, ...[0, 1, 2, 3].map((i) => [`iChannel${i}`, "sampler2D"])] as [
      string,
      string,
    ][]),
);

const declaration = (type: Type, name: string): string => declarator(typeName(type), name);

const initializer = (value: Value | undefined, type: Type): string =>
  value === undefined
    ? ""
    : ` = ${valueText(value, type, (each, parts) => `${typeName(each)}(${parts})`)}`;

function signature(
  name: string,
  { result, parameters, passing }: TypedSignature,
  names: readonly string[] = [],
): Signature {
  const texts = parameters.map(
    (type, i) => (PASSING_WORDS[passing[i]] ?? "") + declaration(type, names[i] ?? ""),
  );
  return signatureOf(`${typeName(result)} ${name}`, texts);
}

/** A definition's names are better than a prototype's, which may have none. */
function ownSignature(fn: UserFunction): Signature {
  const { name, parameters } = fn.definition;
  const named = parameters.length === fn.parameters.length ? parameters : fn.parameterTraits;
  return signature(
    name,
    fn,
    named.map((each) => each.name),
  );
}

/** The compiler's own functions refuse what this shader may not use. */
function ifAllowed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (caught) {
    if (caught instanceof Fault) return undefined;
    throw caught;
  }
}

const pointee = (type: Type): Type => (type.kind === TypeKind.Pointer ? type.element : type);

export class GlslRecorder extends Recorder<Unit, Thing, Type> {
  private readonly outermost = new Map<string, Declaration<Binding>>();

  private get unit(): Unit {
    return this.state as Unit;
  }

  override declared(name: string, position: Position, thing: Thing): void {
    super.declared(name, position, thing);
    if (thing instanceof Binding && thing.depth === GLOBAL_DEPTH)
      this.outermost.set(name, { name, position, thing });
  }

  finish(): void {
    const structs = new Set<Type>();
    for (const { thing } of this.declarations) {
      if (!(thing instanceof Binding)) continue;
      const type = withoutArrays(pointee(thing.variable?.type ?? thing.type));
      if (type.kind === TypeKind.Struct) structs.add(type);
    }
    for (const { members } of structs)
      for (const member of members) this.declared(member.name, member.position, member);
  }

  saysLess(): boolean {
    return false;
  }

  globals(): ReadonlyMap<string, Declaration<Thing>> {
    return this.outermost;
  }

  entityOf(thing: Thing, name: string): Entity | undefined {
    if (thing instanceof Binding) return this.bound(thing, name);
    if ("definition" in thing) return this.userFunction(thing);
    return "implementation" in thing ? this.builtInFunction(name, thing) : this.member(thing);
  }

  shapeOf(outer: Type): Shape {
    const type = pointee(outer);
    const name = typeName(type);
    if (type.kind === TypeKind.Vector)
      return vectorShape(name, Math.min(type.count, 4), ["xyzw", "rgba", "stpq"], (count) =>
        this.shapeOf(vectorOf(type.scalar, count)),
      );
    const hasElements = isComposite(type) && type.kind !== TypeKind.Struct;
    const length = builtInFunction("length", "method", () => [signatureOf("int length", [])]);
    const members = (): Entity[] =>
      hasElements ? [length] : type.members.map((member) => this.member(member));
    return shapeWith(name, members, () => (hasElements ? this.shapeOf(type.element) : undefined));
  }

  builtIns(): ReadonlyMap<string, NameKind> {
    const { unit } = this;
    const { language, catalog } = unit;
    if (!language.isWebGl) catalog.open();
    const kinds = new Map<string, NameKind>();
    if (language.dialect === "shadertoy")
      for (const name of shadertoyInputs().keys()) kinds.set(name, "variable");
    for (const name of builtInFunctionNames(unit)) kinds.set(name, "function");
    for (const [name, availability] of catalog.rows?.specials ?? [])
      if (language.allows(availability)) kinds.set(name, "function");
    for (const name of builtInVariableNames(unit)) kinds.set(name, "variable");
    for (const name of keywordNames(language, catalog))
      kinds.set(
        name,
        keywordBinding(name, language, catalog).meaning === Meaning.Type ? "type" : "keyword",
      );
    for (const { name, availability } of builtInConstants(catalog))
      if (language.allows(availability)) kinds.set(name, "constant");
    return kinds;
  }

  builtIn(name: string, kind: NameKind): Entity {
    const { unit } = this;
    const plain = builtIn(name, kind);
    if (kind === "keyword") return plain;
    if (kind === "function") return this.builtInFunction(name);
    if (kind === "type")
      return {
        ...plain,
        shape: () => this.shapeOf(keywordBinding(name, unit.language, unit.catalog).type),
      };
    const input = shadertoyInputs().get(name);
    if (input)
      return {
        ...plain,
        code: () => `uniform ${declarator(input, name)}`,
        shape: () => this.shapeOf(typeOfRow(unit, input)),
      };
    const binding = ifAllowed(() => declareBuiltInVariable(unit, name, NOWHERE));
    return (binding && this.bound(binding, name)) ?? plain;
  }

  fixedWordsAfter(previous: Word): readonly string[] | undefined {
    const { language, catalog } = this.unit;
    if (previous.directive?.next?.text === "extension") {
      if (previous.text === ":") return ["require", "enable", "warn", "disable"];
      if (!language.isWebGl) catalog.open();
      return [...extensionTable(catalog)].flatMap(([name, where]) =>
        language.allows(where) ? [`GL_${name}`] : [],
      );
    }
    const isKey = previous.text === "(" || previous.text === ",";
    if (!isKey || bracketAfter(previous)?.previous?.text !== "layout") return undefined;
    const table = qualifierTable(catalog);
    return table.names.filter((name) => language.allows(table.get(name)?.availability ?? ""));
  }

  seemsDeclared(word: Word): boolean {
    return followsType(word);
  }

  typeWordOf({ previous }: Word): Word | undefined {
    return previous;
  }

  probe(value: string): string {
    return `float probe_ = ${value};`;
  }

  private bound(binding: Binding, name: string): Entity | undefined {
    const { meaning, variable, member, type, functions, expand } = binding;
    // A built-in variable is declared where it is first used.
    const position = hasGlPrefix(name) ? NOWHERE : binding.position;
    if (functions) return this.userFunction(functions[0]);
    if (meaning === Meaning.UserType || meaning === Meaning.Block)
      return this.struct(name, position, pointee(type));
    if (variable && member === NO_MEMBER) return this.variable(variable, name, position);
    if (variable) {
      const entity = this.member(variable.type.members[member]);
      const code = (): string => (STORAGE_WORDS[variable.storage] ?? "") + entity.code?.();
      return { ...entity, kind: "variable", position, code };
    }
    const value = expand && ifAllowed(expand);
    if (!value) return undefined;
    return {
      name,
      position,
      kind: value.value === undefined ? "variable" : "constant",
      code: () => declaration(value.type, name) + initializer(value.value, value.type),
      shape: () => this.shapeOf(value.type),
    };
  }

  private variable(variable: Variable, name: string, position: Position): Entity {
    const { role, type, storage, value, lowered } = variable;
    const isParameter = role === Role.Parameter || role === Role.Reference;
    const isConstant = role === Role.Constant;
    const code = isConstant
      ? (): string =>
          `const ${declaration(type, name)}${initializer(value ?? lowered?.value, type)}`
      : (): string => (STORAGE_WORDS[storage] ?? "") + declaration(type, name);
    return {
      name,
      position,
      kind: isConstant ? "constant" : isParameter ? "parameter" : "variable",
      code,
      facts: () =>
        isConstant && value === undefined
          ? ["specialization constant"]
          : variableFacts(variable, "set"),
      shape: () => this.shapeOf(type),
    };
  }

  private member({ name, type, position }: Member): Entity {
    return {
      name,
      kind: "member",
      position: hasGlPrefix(name) ? NOWHERE : position,
      code: () => declaration(type, name),
      facts: () => layoutFacts(this.unit.globals, name, position),
      shape: () => this.shapeOf(type),
    };
  }

  private struct(name: string, position: Position, type: Type): Entity {
    const members = (): string[] =>
      type.members.map((member) => declaration(member.type, member.name));
    const variable = (): Variable | undefined =>
      this.unit.globals.find((each) => withoutArrays(each.type) === type);
    const keyword = (): string =>
      type.isBlock
        ? (STORAGE_WORDS[variable()?.storage ?? StorageClass.StorageBuffer] ?? "")
        : "struct ";
    return {
      name,
      position,
      kind: "struct",
      code: () =>
        `${keyword()}${name} {\n${members()
          .map((each) => `  ${each};\n`)
          .join("")}}`,
      facts: () => (type.isBlock ? variableFacts(variable(), "set") : []),
      shape: () => this.shapeOf(type),
      signatures: () => [signatureOf(name, members())],
    };
  }

  private userFunction(fn: UserFunction): Entity {
    const { name, position } = fn.definition;
    const others = (): UserFunction[] =>
      this.outermost.get(name)?.thing.functions?.filter((each) => each !== fn) ?? [];
    return {
      name,
      position,
      kind: "function",
      code: () => ownSignature(fn).label,
      shape: () => this.shapeOf(fn.result),
      signatures: () => [fn, ...others()].map(ownSignature),
    };
  }

  private builtInFunction(name: string, chosen?: Overload): Entity {
    const { unit } = this;
    const signatures = (): Signature[] => {
      // The overloads that take a texture are made for its type.
      const general = usableOverloads(unit, name, []);
      const textures =
        general.length > 0
          ? []
          : [...typeNames().values()].filter(({ availability }) =>
              unit.language.allows(availability),
            );
      const overloads = [
        ...(chosen ? [chosen] : []),
        ...general,
        ...textures.flatMap(({ type }) => usableOverloads(unit, name, [{ type: type() }])),
      ];
      return [
        ...new Map(
          overloads.map((each) => signature(name, each)).map((each) => [each.label, each]),
        ).values(),
      ];
    };
    return {
      ...builtInFunction(name, "function", signatures),
      shape: () => chosen && this.shapeOf(chosen.result),
    };
  }
}
