// Reads the qualifiers in front of a declaration.
import { PACK_420 } from "../language/features.js";
import type { Unit } from "../state/unit.js";
import { Meaning } from "../syntax/binding.js";
import { Mark, Rank } from "../syntax/qualifier-words.js";
import { NO_QUALIFIERS, Qualifiers } from "../syntax/qualifiers.js";
import { parseLayout } from "./layout-qualifiers.js";

const ANY_ORDER = `${PACK_420} 310es vulkan`;

export function parseQualifiers(unit: Unit): Qualifiers {
  const { cursor, language, scopes } = unit;
  let qualifiers = NO_QUALIFIERS;
  let lastRank = Rank.Anywhere;
  for (let meaning = unit.meaning(); ; meaning = unit.meaning()) {
    if (meaning !== Meaning.Qualifier && meaning !== Meaning.Layout) return qualifiers;
    if (qualifiers === NO_QUALIFIERS) qualifiers = new Qualifiers();
    const word = scopes.lookUp(cursor.word).qualifier;
    const rank = word?.rank ?? (language.isEs ? Rank.Layout : Rank.Anywhere);
    const isRepeatedLayout = !word && qualifiers.layout.all.length > 0;
    const isMisplaced = (rank !== Rank.Anywhere && rank < lastRank) || isRepeatedLayout;
    if (isMisplaced && !language.allows(ANY_ORDER)) {
      language.require(
        ANY_ORDER,
        `'${cursor.text}' at this place among qualifiers`,
        cursor.position,
      );
    }
    lastRank = Math.max(lastRank, rank);
    const position = cursor.advance();
    if (word) qualifiers.add(word, position);
    else parseLayout(unit, qualifiers.layout);
    if (word) unit.hooks?.qualifier(unit, word.name, qualifiers);
    if (qualifiers.marks & Mark.Precise) unit.usesPrecise = true;
    if (qualifiers.marks & Mark.NonUniform) unit.usesNonUniform = true;
  }
}
