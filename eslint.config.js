import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import { builtinModules } from "node:module";
import typescript from "typescript-eslint";
import { architecture } from "./scripts/lint-architecture.js";

export default defineConfig(
  { ignores: ["**/dist"] },
  js.configs.recommended,
  typescript.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["**/*.generated.ts"], rules: { "@typescript-eslint/no-duplicate-enum-values": "off" } },
  { rules: { eqeqeq: "error", "@typescript-eslint/prefer-literal-enum-member": "off" } },
  {
    files: ["src/**/*.ts"],
    plugins: { architecture },
    rules: {
      "architecture/import-direction": "error",
      "architecture/no-work-at-import": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "AssignmentExpression[left.type='MemberExpression'] > :function.right",
          message:
            "V8 puts a function literal that is assigned to a property in old memory, where it keeps the whole compile alive until a full collection. Pass it as a value.",
        },
      ],
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/cli/**", "src/plugin/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          paths: builtinModules,
          patterns: [{ regex: "^[^.]", message: "The core has no dependencies, Node included." }],
        },
      ],
      "no-restricted-globals": ["error", "process", "Buffer", "require", "global", "console"],
    },
  },
);
