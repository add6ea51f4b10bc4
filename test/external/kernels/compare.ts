// Runs glslang's module and others over the same inputs, and says where they differ.
import { assemble, disassemble, reflect } from "../../../src/api/index.js";
import { type Dispatch, GUESSES, madeUpDispatch } from "./inputs.js";
import type { Lavapipe } from "./lavapipe.js";
import { isFloat, readScalar, type Scalar, sizeOf } from "./scalars.js";

export interface Modules {
  readonly reference: Uint32Array;
  /** The same in another form. What the two disagree on is undefined, and is not compared. */
  readonly twin: Uint32Array;
  readonly ours: Record<string, Uint32Array>;
}

export interface Verdict {
  /** How many numbers the reference changed, of those that were compared. */
  readonly written: number;
  /** How many different values they took. */
  readonly distinct: number;
  readonly differences: string[];
  /** The differences under inputs for which the kernel seems to have no defined result. */
  readonly doubts: string[];
}

/** How many of the guesses are compared, of those under which the reference writes most. */
const WORLDS = 3;
/** A guess that gives this many different values needs no rival. */
const ENOUGH_VALUES = 16;

/** A byte that makes a float of ordinary size, at every width. */
const GARBAGE = 0x3f;

/** Relative, by a float's size. Constants may be folded with more precision than the driver has. */
const TOLERANCES = { 1: 0, 2: 2 ** -7, 4: 2 ** -14, 8: 2 ** -40 };

function agree(a: Buffer, b: Buffer, scalar: Scalar) {
  const [x, y] = [readScalar(a, scalar), readScalar(b, scalar)];
  if (x === y || Object.is(x, y)) return true;
  if (!isFloat(scalar.type)) return false;
  return Math.abs(x - y) < TOLERANCES[sizeOf(scalar.type)] * Math.max(1, Math.abs(x));
}

interface World {
  readonly guess: number;
  readonly dispatch: Dispatch;
  readonly expected: Buffer[];
  readonly values: number;
}

function changedValues({ resources }: Dispatch, results: Buffer[], isCounted = () => true) {
  return resources.flatMap(({ bytes, scalars }, i) =>
    bytes.equals(results[i])
      ? []
      : scalars
          .filter((scalar) => !agree(bytes, results[i], scalar) && isCounted(i, scalar))
          .map((scalar) => readScalar(results[i], scalar)),
  );
}

function bestWorlds(driver: Lavapipe, reference: Uint32Array): World[] {
  const reflection = reflect(reference, { from: "spirv" });
  const worlds: World[] = [];
  let failures = 0;
  for (const guess of GUESSES.keys()) {
    const dispatch = madeUpDispatch(reflection, guess);
    const expected = driver.run(reference, dispatch);
    if (expected)
      worlds.push({
        guess,
        dispatch,
        expected,
        values: new Set(changedValues(dispatch, expected)).size,
      });
    else if (++failures === WORLDS) break;
    if (worlds.filter(({ values }) => values >= ENOUGH_VALUES).length === WORLDS) break;
  }
  return worlds.sort((a, b) => b.values - a.values).slice(0, WORLDS);
}

function differenceIn({ dispatch, expected }: World, results: Buffer[] | undefined, isDefined) {
  if (!results) return "the driver crashed or hung";
  for (const [i, { name, scalars }] of dispatch.resources.entries()) {
    if (expected[i].equals(results[i])) continue;
    const wrong = scalars.filter(
      (each) => !agree(expected[i], results[i], each) && isDefined(i, each),
    );
    if (wrong.length === 0) continue;
    const [want, got] = [expected[i], results[i]].map((bytes) => readScalar(bytes, wrong[0]));
    return `${wrong.length} numbers of ${name} differ, and byte ${wrong[0].offset} has ${got} for ${want}`;
  }
  return undefined;
}

/** In glslang's module lavapipe reads zero from a variable that was never set. */
const withZeros = (module: Uint32Array) =>
  assemble(disassemble(module).replaceAll("OpUndef", "OpConstantNull"));

/** Gives nothing if the driver cannot run the reference. */
export function compareKernels(
  driver: Lavapipe,
  { reference, twin, ours }: Modules,
): Verdict | undefined {
  const written = [];
  const differences: string[] = [];
  const doubts: string[] = [];
  for (const world of bestWorlds(driver, reference)) {
    const { dispatch, expected, guess } = world;
    const second = driver.run(twin, dispatch, GARBAGE);
    if (!second) continue;
    const isDefined = (i: number, scalar: Scalar) => agree(expected[i], second[i], scalar);
    written.push(changedValues(dispatch, expected, isDefined));
    for (const [name, module] of Object.entries(ours)) {
      const difference = differenceIn(world, driver.run(module, dispatch), isDefined);
      if (!difference) continue;
      const isDoubtful =
        differenceIn(world, second, () => true) ||
        !differenceIn(world, driver.run(withZeros(module), dispatch), isDefined);
      (isDoubtful ? doubts : differences).push(`${name}, guess ${guess}: ${difference}`);
    }
  }
  if (written.length === 0) return undefined;
  return {
    written: written.flat().length,
    distinct: new Set(written.flat()).size,
    differences,
    doubts,
  };
}
