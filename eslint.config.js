import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

// The files that tsconfig.json excludes are older than these checks, and stay outside both.
const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));
const IN_BROWSER = ["web/page/**", "tests/web/**", "tests/life/**"];

export default [
  { ignores: [...exclude, ".emulator/", ".venv*/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: IN_BROWSER, languageOptions: { globals: globals.browser } },
  { ignores: IN_BROWSER, languageOptions: { globals: globals.node } },
  {
    files: ["web/page/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.name=/^t[np]?$/][arguments.0.type!='Literal']",
          message: "Give the translation functions a plain string, or the catalogue will miss it.",
        },
        {
          selector: "CallExpression[callee.name=/^t[np]?$/] CallExpression[callee.name=/^t[np]?$/]",
          message: "Translate this first: Babel misses a call inside another.",
        },
        {
          selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Build elements with dom.js, so that no name can become markup.",
        },
      ],
    },
  },
];
