import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

import tsconfig from "./tsconfig.json" with { type: "json" };

const browserFiles = ["traces/src/profile/page/**"];

export default defineConfig(
  // `tsconfig.exclude` lists the files that predate these checks. Do not add to it.
  globalIgnores([...tsconfig.exclude, "**/target/"]),
  js.configs.recommended,
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { ignores: browserFiles, languageOptions: { globals: globals.node } },
  // The report's tests pass functions to the browser.
  { files: [...browserFiles, "tests/report/**"], languageOptions: { globals: globals.browser } },
);
