// A stage's parameters and result are taken apart into varyings. A port joins the parts again.
import { F32 } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Expression, Variable } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { Port } from "../state/stage.js";
import { Typed } from "../state/typed.js";
import type { HlslType } from "../state/types.js";
import { cast } from "../values/conversions.js";
import { selectField } from "../values/parts.js";
import { buildStruct, regroup } from "../values/regroup.js";

function element(
  { tree }: Context,
  variable: Variable,
  vertex: Expression | undefined,
): Expression {
  const whole = tree.variable(variable);
  return vertex ? tree.index(whole, vertex) : whole;
}

const recast = (c: Context, value: Expression, from: HlslType, to: HlslType): Expression =>
  from === to ? value : cast(c, new Typed(from, value), to).node;

/** One varying, whose type may be larger than the user's or have other components. */
export class VaryingPort implements Port {
  constructor(
    protected readonly c: Context,
    readonly type: HlslType,
    readonly variable: Variable,
    readonly stored: HlslType,
  ) {}

  place(vertex?: Expression): Expression {
    return element(this.c, this.variable, vertex);
  }

  read(vertex?: Expression): Expression {
    return recast(this.c, this.place(vertex), this.stored, this.type);
  }

  write(value: Expression, vertex?: Expression): Expression {
    return this.c.tree.assign(this.place(vertex), recast(this.c, value, this.type, this.stored));
  }
}

/** A pixel's position, with the depth in view space for its w, as in Direct3D. */
export class Direct3DPositionPort extends VaryingPort {
  override place(): Expression {
    const { tree } = this.c;
    const position = tree.variable(this.variable);
    const w = tree.operation(Op.FDiv, F32, [tree.filled(F32, 1), tree.part(position, 3)]);
    return tree.construct(position.type, [tree.slice(position, 0, 3), w]);
  }
}

/** An input that has no varying, because it is always 0. */
export class ZeroPort implements Port {
  constructor(
    private readonly c: Context,
    readonly type: HlslType,
  ) {}

  read(): Expression {
    return this.c.tree.filled(this.type.ir, 0);
  }

  write(value: Expression): Expression {
    return value;
  }
}

/** A run of scalars in a built-in array. */
export class SlicePort implements Port {
  constructor(
    private readonly c: Context,
    readonly type: HlslType,
    private readonly variable: Variable,
    private readonly scalar: HlslType,
    /** It is known only once all varyings are declared. */
    private readonly first: () => number,
  ) {}

  read(vertex?: Expression): Expression {
    return regroup(
      this.c,
      this.places(vertex).map((place) => new Typed(this.scalar, place)),
      this.type,
    );
  }

  write(value: Expression, vertex?: Expression): Expression {
    const { c, type, scalar } = this;
    const { tree } = c;
    const row = regroup(c, [new Typed(type, value)], c.types.array(scalar, type.size));
    return tree.bind(row, (held) =>
      tree.discarded(this.places(vertex).map((place, i) => tree.assign(place, tree.part(held, i)))),
    );
  }

  private places(vertex: Expression | undefined): Expression[] {
    const { c, type, variable, first } = this;
    return Array.from({ length: type.size }, (_, i) =>
      c.tree.part(element(c, variable, vertex), first() + i),
    );
  }
}

export class StructPort implements Port {
  constructor(
    private readonly c: Context,
    readonly type: HlslType,
    readonly fields: readonly Port[],
  ) {}

  read(vertex?: Expression): Expression {
    return buildStruct(this.c, this.type, (_, i) => this.fields[i].read(vertex));
  }

  write(value: Expression, vertex?: Expression): Expression {
    const { c, type, fields } = this;
    const whole = new Typed(type, value);
    return c.tree.discarded(
      fields.map((port, i) => port.write(selectField(c, whole, type.fields[i]).node, vertex)),
    );
  }
}

/** An array or a matrix whose parts are varyings of their own. */
export class ArrayPort implements Port {
  constructor(
    private readonly c: Context,
    readonly type: HlslType,
    private readonly elements: readonly Port[],
  ) {}

  read(vertex?: Expression): Expression {
    return this.c.tree.construct(
      this.type.ir,
      this.elements.map((port) => port.read(vertex)),
    );
  }

  write(value: Expression, vertex?: Expression): Expression {
    const { tree } = this.c;
    return tree.discarded(this.elements.map((port, i) => port.write(tree.part(value, i), vertex)));
  }
}

/** The `count` vertices of a port, as an array. Any further elements are zero. */
export function readAll({ tree }: Context, port: Port, array: HlslType, count: number): Expression {
  const vertexAt = (i: number): Expression =>
    i < count ? port.read(tree.int(i)) : tree.filled(port.type.ir, 0);
  return tree.construct(
    array.ir,
    Array.from({ length: array.count }, (_, i) => vertexAt(i)),
  );
}
