// The types that take template arguments, but for textures and buffers.
import { lazy } from "../../../base/lazy.js";
import { TypeKind } from "../../../ir/types.js";

export interface TypeGenerator {
  readonly kind: TypeKind;
  /** Of a vector or a matrix. A vector has one column. */
  readonly columns: number;
  readonly rows: number;
}

export const typeGenerators = lazy(() => {
  const generators = new Map<string, TypeGenerator>([
    ["array", { kind: TypeKind.Array, columns: 0, rows: 0 }],
    ["ptr", { kind: TypeKind.Pointer, columns: 0, rows: 0 }],
    ["atomic", { kind: TypeKind.Atomic, columns: 0, rows: 0 }],
  ]);
  for (const rows of [2, 3, 4]) {
    generators.set(`vec${rows}`, { kind: TypeKind.Vector, columns: 1, rows });
    for (const columns of [2, 3, 4]) {
      generators.set(`mat${columns}x${rows}`, { kind: TypeKind.Matrix, columns, rows });
    }
  }
  return generators;
});
