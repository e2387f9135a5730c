import js from "@eslint/js";
import globals from "globals";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import typescript from "typescript-eslint";

const ROOT = dirname(fileURLToPath(import.meta.url));
/** Each folder may import itself and those after it. */
const LAYERS = ["cli", "simulator", "hosts", "nvs", "modules"];

const folderOf = (path) => relative(ROOT, path).split(sep)[0];

/** The top folder that a specifier leads to, if it is ours. */
function importedFolder(specifier, importer) {
  if (/^porthole\/(moddable|firmware)\//.test(specifier)) return "hosts";
  return specifier.startsWith(".") ? folderOf(resolve(dirname(importer), specifier)) : undefined;
}

// `no-restricted-imports` sees a specifier's text, not where it leads, and misses `require` and `import()`.
const importDirection = {
  create({ filename, report }) {
    const from = folderOf(filename);
    function check(node) {
      const to = importedFolder(String(node.value), filename);
      if (to === undefined || LAYERS.indexOf(to) >= LAYERS.indexOf(from)) return;
      report({ node, message: `${from}/ may not import ${to}/. Imports run one way: ${LAYERS.join(" → ")}.` });
    }
    return {
      "Literal.source": check,
      "TSImportType > TSLiteralType.argument > Literal": check,
      "CallExpression[callee.name='require'] > Literal": check,
    };
  },
};

export default typescript.config(
  { ignores: ["dist/", "**/node_modules/", ".porthole/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      // Protocol code has to name control characters.
      "no-control-regex": "off",
    },
  },
  { files: ["**/*.{js,mjs,cjs}"], languageOptions: { globals: { ...globals.node, trace: "readonly" } } },
  {
    files: LAYERS.map((layer) => `${layer}/**`),
    plugins: { porthole: { rules: { "import-direction": importDirection } } },
    rules: { "porthole/import-direction": "error" },
  },
  {
    files: ["modules/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^[^.]|/node_modules/",
              message: "modules/ runs on every host: reach the outside through modules/base/ports.ts.",
            },
          ],
        },
      ],
      "no-restricted-syntax": ["error", { selector: "ImportExpression", message: "Every module is preloaded." }],
    },
  },
);
