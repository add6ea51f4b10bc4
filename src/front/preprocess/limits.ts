// These stop a runaway macro or include within a moment.

/** Files that include one another. */
export const MAX_INCLUDE_DEPTH = 200;
/** `#include` directives obeyed in one compile. */
export const MAX_INCLUDES = 10_000;
/** Macros being expanded inside one another, and parentheses in a condition. */
export const MAX_EXPANSION_DEPTH = 500;
/** Tokens that macros produce in one compile, those that expand further included. */
export const MAX_EXPANDED_TOKENS = 4_000_000;
/** Characters in a token that `#` or `##` makes. */
export const MAX_TOKEN_LENGTH = 65_536;
