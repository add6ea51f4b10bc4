// These keep the recursive parts of every front end well inside an engine's stack.

/** Statements inside one another. Each `else if` counts as one more. */
export const MAX_STATEMENT_NESTING = 1000;
/** Parentheses, brackets, calls and prefix operators inside one another. */
export const MAX_EXPRESSION_NESTING = 256;
/** The operations on the longest path through one expression, as in `a + b + c + ...`. */
export const MAX_EXPRESSION_DEPTH = 2000;
/** Arrays and structs inside one another. */
export const MAX_TYPE_NESTING = 64;
/** The scalars in a value that is compared, converted or built part by part. */
export const MAX_EXPANDED_SCALARS = 1 << 16;
