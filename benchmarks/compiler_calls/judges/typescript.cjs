// Lists the calls of the project in the current folder as TypeScript's checker resolves them. See ../sites.py.
const fs = require("fs");
const path = require("path");

const installed = path.join(process.argv[2], "node_modules");
const ts = require(path.join(installed, "typescript"));
const root = process.cwd();

// What a package manager would do: workspace packages and the installed libraries become importable.
function linkPackages() {
  const folders = new Map(fs.readdirSync(installed).map((name) => [name, path.join(installed, name)]));
  for (const manifest of ts.sys.readDirectory(root, [".json"], [], ["packages/*/package.json"])) {
    folders.set(JSON.parse(fs.readFileSync(manifest, "utf8")).name, path.dirname(manifest));
  }
  for (const [name, folder] of folders) {
    const link = path.join(root, "node_modules", name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(folder, link);
  }
}

linkPackages();
const config = ts.getParsedCommandLineOfConfigFile("tsconfig.json", {}, ts.sys);
const program = ts.createProgram(config.fileNames.map((name) => path.resolve(name)), config.options);
const checker = program.getTypeChecker();

const pathOf = (node) => path.relative(root, node.getSourceFile().fileName);
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const inProject = (node) => !/^\.\.|node_modules/.test(pathOf(node));
const isFunctionLiteral = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

function calleeName(node) {
  if (ts.isNonNullExpression(node) || ts.isParenthesizedExpression(node)) return calleeName(node.expression);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.SuperKeyword ? node : undefined;
}

function kindOf(declaration) {
  if (ts.isClassLike(declaration)) return "constructor";
  if (ts.isMethodSignature(declaration)) return "interface method";
  if (ts.isMethodDeclaration(declaration)) return "method";
  if (ts.isFunctionDeclaration(declaration) || ts.isFunctionExpression(declaration)) return "function";
  if (ts.isParameter(declaration) || ts.isBindingElement(declaration)) return "value";
  if (!isFunctionLiteral(declaration.initializer)) return "value";
  return ts.isVariableDeclaration(declaration) ? "function" : "method";
}

function place(declaration) {
  if (ts.isConstructorDeclaration(declaration)) return [[pathOf(declaration), lineOf(declaration), "constructor"]];
  const name = ts.getNameOfDeclaration(declaration);
  if (name) return [[pathOf(name), lineOf(name), name.text ?? name.getText()]];
  const isDefault = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Default;
  return isDefault ? [[pathOf(declaration), lineOf(declaration), "default"]] : [];
}

function judge(call, name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  if (!declarations.length) return { kind: "unjudged" };
  const own = declarations.filter(inProject);
  if (!own.length) return { kind: "outside" };
  const kind = own.map(kindOf).find((each) => each !== "value") ?? "value";
  // The signature leads through `const alias = original`, and to an inherited constructor.
  const signature = checker.getResolvedSignature(call)?.declaration;
  return { kind, targets: [...own, ...(signature && inProject(signature) ? [signature] : [])].flatMap(place) };
}

function visit(node) {
  let callee;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) callee = node.expression;
  else if (ts.isTaggedTemplateExpression(node)) callee = node.tag;
  const name = callee && calleeName(callee);
  if (name) console.log(JSON.stringify({ path: pathOf(name), line: lineOf(name), name: name.getText(), ...judge(node, name) }));
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter(inProject).forEach(visit);
