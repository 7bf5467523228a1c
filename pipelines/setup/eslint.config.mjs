// The Makefile copies this beside the packages that it imports.
import js from "@eslint/js";

export default [
  js.configs.recommended,
  { files: ["lib/**/*.js"], languageOptions: { sourceType: "script", globals: { document: "readonly" } } },
  { files: ["tools/**/*.mjs"], languageOptions: { globals: { process: "readonly" } } },
];
