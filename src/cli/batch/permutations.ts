import { InvalidArgumentError } from "commander";

/** One choice of macros. */
export interface Permutation {
  readonly defines: Record<string, string>;
  /** Goes into the output's name, as in `lit.frag.LIGHTS_4.spv`. */
  readonly suffix: string;
}

export const NO_PERMUTATIONS: readonly Permutation[] = [{ defines: {}, suffix: "" }];

const MAX_PERMUTATIONS = 65536;

/** `NAME=a,b` takes each value in turn. `NAME` is first left undefined, and then defined. */
function choices(argument: string): Permutation[] {
  const match = /^([A-Za-z_]\w*)(?:=([\w.+-]+(?:,[\w.+-]+)*))?$/.exec(argument);
  if (!match) {
    throw new InvalidArgumentError(
      "It must be NAME or NAME=A,B,… with values that are names or numbers.",
    );
  }
  const [, name, values] = match;
  if (!values) return [...NO_PERMUTATIONS, { defines: { [name]: "1" }, suffix: `.${name}` }];
  return values
    .split(",")
    .map((value) => ({ defines: { [name]: value }, suffix: `.${name}_${value}` }));
}

/** Commander's parser for `--permute`: each use multiplies the permutations so far. */
export function permute(argument: string, previous = NO_PERMUTATIONS): readonly Permutation[] {
  const next = choices(argument);
  if (previous.length * next.length > MAX_PERMUTATIONS) {
    throw new InvalidArgumentError(`That makes more than ${MAX_PERMUTATIONS} permutations.`);
  }
  const [name] = Object.keys(next[next.length - 1].defines);
  if (previous.some(({ defines }) => Object.hasOwn(defines, name))) {
    throw new InvalidArgumentError(`${name} is permuted twice.`);
  }
  return previous.flatMap((first) =>
    next.map((second) => ({
      defines: { ...first.defines, ...second.defines },
      suffix: first.suffix + second.suffix,
    })),
  );
}
