export { lowerForeignForms } from "../../back/text/passes/foreign-forms.js";
export { olderExpansionOf } from "../../back/text/passes/older-expansions.js";
