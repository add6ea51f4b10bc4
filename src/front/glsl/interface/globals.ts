// Global variables that have a storage qualifier, other than blocks.
import { fail } from "../../../base/diagnostics.js";
import { decorate } from "../../../ir/annotations.js";
import type { Value } from "../../../ir/instruction.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import {
  Access,
  type Expression,
  Kind,
  Precision,
  Role,
  type Variable,
} from "../../shared/tree.js";
import {
  addGlobal,
  bindVariable,
  type Declarator,
  newVariable,
  requireData,
  requireSizes,
  requireValueType,
} from "../declarations/declarators.js";
import { bundle, dataOf, handlesOf, isMixed } from "../declarations/handles.js";
import { parseInitializer } from "../declarations/initializers.js";
import { precisionOf } from "../declarations/precision.js";
import { WORKGROUP_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { replaceChannel } from "../shadertoy.js";
import { checkNotReserved } from "../state/names.js";
import { isVaryingStorage } from "../state/shader.js";
import type { Unit } from "../state/unit.js";
import { type Binding, expandingBinding } from "../syntax/binding.js";
import { Mark, Storage } from "../syntax/qualifier-words.js";
import { Qualifiers } from "../syntax/qualifiers.js";
import { failRedefinition } from "../syntax/scopes.js";
import { declareHandle } from "./resources.js";
import { declareVarying } from "./varyings.js";

const GRAPHICS = "vertex tess-control tess-evaluation geometry fragment";

const STORAGE: Partial<Record<Storage, readonly [StorageClass, Availability]>> = {
  [Storage.In]: [StorageClass.Input, `130 300es & ${GRAPHICS}`],
  [Storage.Out]: [StorageClass.Output, `130 300es & ${GRAPHICS} mesh`],
  [Storage.Attribute]: [StorageClass.Input, "vertex"],
  [Storage.Varying]: [StorageClass.Input, "vertex fragment"],
  [Storage.Uniform]: [StorageClass.Uniform, ""],
  [Storage.Buffer]: [StorageClass.StorageBuffer, ""],
  [Storage.Shared]: [StorageClass.Workgroup, WORKGROUP_STAGES],
};

export function storageClassOf({ language, stage }: Unit, qualifiers: Qualifiers): StorageClass {
  const { storageName: name, storagePosition: position } = qualifiers;
  const { exchange } = qualifiers;
  const row = exchange
    ? ([exchange.storage, exchange.stages] as const)
    : STORAGE[qualifiers.storage];
  if (!row) fail("bad-qualifier", "only a parameter can be both in and out", position);
  if (!language.allows(row[1])) language.require(row[1], `a global '${name}'`, position);
  return qualifiers.storage === Storage.Varying && stage === "vertex"
    ? StorageClass.Output
    : row[0];
}

export function checkIsOnlyOne(
  { globals }: Unit,
  { storage, position }: Variable,
  what: string,
): void {
  const earlier = globals.find((other) => other.storage === storage);
  if (earlier) failRedefinition(`a shader can have only one ${what}`, position, earlier.position);
}

/** Workgroup memory, and what ray and task shaders pass on. Variables and blocks share this. */
export function qualifyExchange(unit: Unit, variable: Variable, qualifiers: Qualifiers): void {
  const { exchange, storageName, layout } = qualifiers;
  const access = exchange ? Access.None : Access.Any;
  qualifiers.allowOnly(`'${storageName}'`, Mark.Precise | Mark.Uniformity, access);
  if (!exchange) {
    variable.access = qualifiers.access | Access.WorkgroupCoherent;
    return;
  }
  if (exchange.isSingle) checkIsOnlyOne(unit, variable, storageName);
  if (!unit.language.allows(exchange.writers ?? "")) variable.access = Access.ReadOnly;
  const location = exchange.writers ? undefined : layout.value("location");
  if (location !== undefined) decorate(variable, Decoration.Location, location);
}

function declareExchange(unit: Unit, declarator: Declarator, storage: StorageClass): void {
  const { qualifiers, name, type } = declarator;
  if (!qualifiers.exchange?.holdsHandles) requireData(declarator);
  const variable = newVariable(unit, Role.Global, storage, declarator);
  qualifyExchange(unit, variable, qualifiers);
  if (storage === StorageClass.Workgroup && unit.cursor.accept(Token.Equal)) {
    variable.initializer = parseInitializer(unit, type);
    if (variable.initializer.kind !== Kind.Verbatim) {
      fail("bad-initializer", "a shared variable can only be initialized with {}", name.position);
    }
  }
  bindVariable(unit, name, variable);
  addGlobal(unit, variable, name);
}

function declareLooseData(unit: Unit, declarator: Declarator): Binding {
  const { cursor, language, module } = unit;
  const { qualifiers, name } = declarator;
  if (language.dialect === "vulkan") {
    fail(
      "loose-uniform",
      `Vulkan GLSL needs '${name.text}' to be in a uniform block`,
      name.position,
      {
        hint: 'the dialect "opengl" gathers such uniforms into one',
      },
    );
  }
  const given =
    !language.isEs && cursor.accept(Token.Equal)
      ? parseInitializer(unit, declarator.type)
      : undefined;
  if (given && given.value === undefined)
    fail("bad-initializer", "a uniform's initializer must be a constant", name.position);
  const { type } = given ?? declarator;
  requireValueType(type, name);
  requireSizes(type, name);
  qualifiers.allowOnly("a uniform", Mark.Precise);
  const precision = precisionOf(unit, qualifiers.precision, type, name.position);
  return unit.looseUniforms.declare(
    name,
    type,
    precision,
    given && module.constant(type, given.value as Value),
  );
}

function declareMixedUniform(unit: Unit, declarator: Declarator): Binding {
  const { tree, module } = unit;
  const { name, type } = declarator;
  requireSizes(type, name);
  const dataType = dataOf(module, type);
  const data = dataType && declareLooseData(unit, { ...declarator, type: dataType });
  const handles = handlesOf(unit, type).map((handle) =>
    declareHandle(unit, {
      qualifiers: Object.assign(new Qualifiers(), { precision: Precision.High }),
      name: { ...name, text: name.text + handle.path },
      type: handle.type,
    }),
  );
  const parts = (): Expression[] => [
    ...(data ? [tree.member(tree.variable(data.variable as Variable), data.member)] : []),
    ...handles.map((handle) => tree.variable(handle)),
  ];
  return expandingBinding(() => bundle(tree, type, parts()), name.position);
}

function declareUniform(unit: Unit, declarator: Declarator): void {
  const { qualifiers, name, type } = declarator;
  // OpenGL's uniform locations mean nothing in a block.
  if (unit.language.allows("gl & 430 310es ARB_explicit_uniform_location")) {
    qualifiers.layout.take("location");
  }
  if (type.holdsHandle && !isMixed(type)) {
    const handle = declareHandle(unit, declarator);
    replaceChannel(unit, name.word, handle);
    return bindVariable(unit, name, handle);
  }
  checkNotReserved(unit, name);
  const declare = isMixed(type) ? declareMixedUniform : declareLooseData;
  unit.scopes.declare(name.word, declare(unit, declarator));
}

export function declareStorage(unit: Unit, declarator: Declarator): void {
  const { qualifiers, name } = declarator;
  const storage = storageClassOf(unit, qualifiers);
  if (qualifiers.exchange) {
    declareExchange(unit, declarator, storage);
  } else if (storage === StorageClass.Uniform) {
    declareUniform(unit, declarator);
  } else if (isVaryingStorage(storage)) {
    declareVarying(unit, declarator, storage);
  } else if (storage === StorageClass.StorageBuffer) {
    fail("bad-qualifier", `'${name.text}' must be in a buffer block`, name.position);
  } else {
    declareExchange(unit, declarator, storage);
  }
  const { layout, storageName: word } = qualifiers;
  if (!layout.isAllTaken) layout.rejectRest(`this '${word}' variable`);
  if (unit.cursor.at(Token.Equal)) {
    fail(
      "bad-initializer",
      `a variable that is '${word}' cannot be initialized`,
      unit.cursor.position,
    );
  }
}
