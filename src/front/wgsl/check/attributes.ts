// Attributes: where each may stand, and what their arguments must be.
import { fail } from "../../../base/diagnostics.js";
import { didYouMean } from "../../../base/suggest.js";
import type { FilterableRule } from "../../../ir/uniformity.js";
import type { Checker } from "../state/index.js";
import type { Severities, Severity } from "../state/model.js";
import type { Attribute, Attributes } from "../syntax/ast.js";
import { oneOf } from "../syntax/words.js";

export const enum Site {
  Member = 1 << 0,
  /** An entry point's parameter or result. */
  Interface = 1 << 1,
  Resource = 1 << 2,
  Override = 1 << 3,
  Function = 1 << 4,
  Statement = 1 << 5,
  Nowhere = 0,
}

type Rule = readonly [sites: Site, leastArguments: number, mostArguments: number];

export const ATTRIBUTE_RULES = new Map<string, Rule>([
  ["align", [Site.Member, 1, 1]],
  ["size", [Site.Member, 1, 1]],
  ["blend_src", [Site.Member, 1, 1]],
  ["location", [Site.Member | Site.Interface, 1, 1]],
  ["builtin", [Site.Member | Site.Interface, 1, 2]],
  ["interpolate", [Site.Member | Site.Interface, 1, 2]],
  ["invariant", [Site.Member | Site.Interface, 0, 0]],
  ["group", [Site.Resource, 1, 1]],
  ["binding", [Site.Resource, 1, 1]],
  ["id", [Site.Override, 1, 1]],
  ["vertex", [Site.Function, 0, 0]],
  ["fragment", [Site.Function, 0, 0]],
  ["compute", [Site.Function, 0, 0]],
  ["workgroup_size", [Site.Function, 1, 3]],
  ["subgroup_size", [Site.Function, 1, 1]],
  ["must_use", [Site.Function, 0, 0]],
  ["const", [Site.Nowhere, 0, 0]],
  ["diagnostic", [Site.Function | Site.Statement, 2, 2]],
]);

/** `owner` is as in "a struct's member". */
export function checkAttributes(attributes: Attributes, site: Site, owner: string): void {
  for (let i = 0; i < attributes.length; i++) {
    const { name, args, position } = attributes[i];
    const rule = ATTRIBUTE_RULES.get(name);
    if (!rule) {
      const hint = didYouMean(name, ATTRIBUTE_RULES.keys());
      fail("invalid-attribute", `'@${name}' is not an attribute`, position, { hint });
    }
    const [sites, least, most] = rule;
    if (!(sites & site))
      fail("invalid-attribute", `'@${name}' cannot be applied to ${owner}`, position);
    if (args.length < least || args.length > most) {
      const range = most === 0 ? "no" : least === most ? least : `${least} to ${most}`;
      fail(
        "invalid-attribute",
        `'@${name}' takes ${range} argument${most === 1 ? "" : "s"}`,
        position,
      );
    }
    if (name !== "diagnostic" && attributeNamed(attributes, name) !== attributes[i]) {
      fail("invalid-attribute", `'@${name}' is given twice`, position);
    }
  }
}

export function attributeNamed(attributes: Attributes, name: string): Attribute | undefined {
  for (const attribute of attributes) if (attribute.name === name) return attribute;
  return undefined;
}

export const isPowerOfTwo = (value: number): boolean => (value & (value - 1)) === 0;

const SEVERITIES: readonly Severity[] = ["error", "warning", "info", "off"];
const FILTERABLE_RULES: readonly string[] = ["derivative_uniformity", "subgroup_uniformity"];

/** The severities inside what has these attributes. Only directives may repeat themselves. */
export function applyFilters(
  cx: Checker,
  outer: Severities,
  attributes: Attributes,
  areDirectives = false,
): Severities {
  let severities = outer;
  let seen: Map<string, Severity> | undefined;
  for (const { name, args } of attributes) {
    if (name !== "diagnostic") continue;
    const severity = oneOf(args[0], SEVERITIES, "a severity");
    const { text: rule, position } = args[1];
    const earlier = seen?.get(rule);
    if (earlier && (earlier !== severity || !areDirectives)) {
      fail("invalid-attribute", `the rule '${rule}' is already set to '${earlier}' here`, position);
    }
    (seen ??= new Map()).set(rule, severity);
    if (FILTERABLE_RULES.includes(rule)) {
      severities = { ...severities, [rule as FilterableRule]: severity };
    } else if (!rule.includes(".")) {
      // A name in two parts belongs to some other compiler.
      const hint = didYouMean(rule, FILTERABLE_RULES);
      cx.diagnostics.warning("unknown-rule", `'${rule}' is not a diagnostic rule`, position, {
        hint,
      });
    }
  }
  return severities;
}
