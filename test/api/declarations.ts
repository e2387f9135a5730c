// The types behind a set of modules, printed without a file name or a comment, so that moving code changes nothing.
import ts from "typescript";
import { sourcePath } from "../../simulator/engines/sources";

const printer = ts.createPrinter({ removeComments: true });
const commentingPrinter = ts.createPrinter();
const declarationPath = (path) => path.replace(/(?<!\.d)\.ts$/, ".d.ts");
const isOurs = (path) => !path.includes("/node_modules/");

/** A program of the `.d.ts` files that the compiler makes: they have inferred types written out, and no bodies. */
function declarationProgram(files) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const overrides = { noEmit: false, declaration: true, emitDeclarationOnly: true, stripInternal: true, noCheck: true };
  const config = ts.getParsedCommandLineOfConfigFile(sourcePath("hosts/tsconfig.json"), overrides, host);
  const options = { ...config.options, types: ["node"] };
  const ambient = config.fileNames.filter((path) => path.endsWith(".d.ts"));
  const emitted = new Map();
  ts.createProgram([...files, ...ambient], options).emit(undefined, (path, text) => emitted.set(path, text));

  return ts.createProgram(files.map(declarationPath), options, {
    ...ts.createCompilerHost(options),
    fileExists: (path) => emitted.has(path),
    getSourceFile: (path, target) =>
      emitted.has(path) ? ts.createSourceFile(path, emitted.get(path), target, true) : undefined,
  });
}

function print(declaration) {
  const keyword = ts.isVariableDeclaration(declaration) ? "const " : "";
  const text = printer.printNode(ts.EmitHint.Unspecified, declaration, declaration.getSourceFile());
  return keyword + text.replace(/^(export )?(declare )?/, "").replace(/^ +private .*\n|import\("[^"]*"\)\./gm, "");
}

/** The whole statement, with its doc comments. */
function printDocumented(statement) {
  const text = commentingPrinter.printNode(ts.EmitHint.Unspecified, statement, statement.getSourceFile());
  return text
    .replace(/^(export )?(declare )?/gm, "")
    .replace(/^( +\/\*\*((?!\*\/)[^])*\*\/\n)? +private .*\n|import\("[^"]*"\)\./gm, "");
}

/** `documented` has the text of each exported name.
 * `exports` has each file's exported names. `declarations` has those and every type that they lead to, by name. */
export function describeModules(files) {
  const program = declarationProgram(files);
  const checker = program.getTypeChecker();
  const found = new Map();

  function include(symbol) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target.declarations ?? []) {
      const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
      if (!statement.parent || !ts.isSourceFile(statement.parent) || found.has(declaration)) continue;
      if (!isOurs(statement.parent.fileName)) continue;
      found.set(declaration, { name: target.name, text: print(declaration) });
      includeMentioned(declaration);
    }
  }

  function includeMentioned(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) include(symbol);
    ts.forEachChild(node, includeMentioned);
  }

  const documented = new Map();
  function document(symbol) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const statements = target.declarations.map((it) => (ts.isVariableDeclaration(it) ? it.parent.parent : it));
    documented.set(symbol.name, statements.map(printDocumented).join("\n"));
  }

  const exports = files.map((file) => {
    const symbols = checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(declarationPath(file))),
    );
    symbols.forEach(include);
    symbols.forEach(document);
    return symbols.map(({ name }) => name).sort();
  });
  const declarations = [...found.values()].map(({ name, text }) => `${name} ${text}`).sort();
  return { exports, documented, declarations: declarations.map((line) => line.slice(line.indexOf(" ") + 1)) };
}
