import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/** Lists the calls of the project in the current folder as javac resolves them. See ../sites.py. */
public class Judge extends TreePathScanner<Void, Void> {
  private static final Path ROOT = Path.of("").toAbsolutePath();
  private final Trees trees;

  Judge(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    files.setLocationFromPaths(StandardLocation.CLASS_PATH, Files.list(Path.of(arguments[0])).toList());
    var sources =
        Files.walk(ROOT).filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"));
    // Missing libraries cause errors; the compiler goes on and resolves the rest.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var units = files.getJavaFileObjectsFromPaths(sources.sorted().toList());
    var task = (JavacTask) compiler.getTask(null, files, error -> {}, options, null, units);
    var parsed = task.parse();
    task.analyze();
    for (var unit : parsed) new Judge(Trees.instance(task)).scan(unit, null);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
    report(call.getMethodSelect(), elementOf(call.getMethodSelect()));
    return super.visitMethodInvocation(call, nothing);
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void nothing) {
    Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
    // An anonymous class's own constructor has no source, so the call goes to the type that it names.
    report(type, call.getClassBody() == null ? trees.getElement(getCurrentPath()) : elementOf(type));
    return super.visitNewClass(call, nothing);
  }

  private Element elementOf(Tree child) {
    return trees.getElement(new TreePath(getCurrentPath(), child));
  }

  private void report(Tree callee, Element target) {
    var unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, callee);
    if (end < 0) return; // the compiler's own `super()`, or an enum constant's `new`
    String kind = kindOf(target);
    System.out.printf(
        "{\"path\": \"%s\", \"line\": %d, \"name\": \"%s\", \"kind\": \"%s\", \"targets\": [%s]}%n",
        pathOf(unit),
        unit.getLineMap().getLineNumber(end - 1),
        callee instanceof MemberSelectTree member ? member.getIdentifier() : callee,
        kind,
        kind.equals("unjudged") ? "" : accepted(target).flatMap(this::place).collect(Collectors.joining(", ")));
  }

  private String kindOf(Element target) {
    if (target == null || target.asType().getKind() == TypeKind.ERROR) return "unjudged";
    if (target instanceof TypeElement) return trees.getPath(target) == null ? "outside" : "constructor";
    Element owner = target.getEnclosingElement();
    if (trees.getPath(owner) == null) return "outside";
    if (target.getKind() == ElementKind.CONSTRUCTOR) return "constructor";
    if (trees.getPath(target) == null) return "value"; // an enum's `values()`, a record's accessor
    if (target.getModifiers().contains(Modifier.STATIC)) return "function";
    return owner.getKind().isInterface() ? "interface method" : "method";
  }

  private static Stream<Element> accepted(Element target) {
    if (target instanceof TypeElement)
      return Stream.concat(Stream.of(target), ElementFilter.constructorsIn(target.getEnclosedElements()).stream());
    return target.getKind() == ElementKind.CONSTRUCTOR ? Stream.of(target, target.getEnclosingElement()) : Stream.of(target);
  }

  private Stream<String> place(Element definition) {
    TreePath path = trees.getPath(definition);
    if (path == null) return Stream.empty();
    var unit = path.getCompilationUnit();
    long line = unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, path.getLeaf()));
    Element named = definition.getKind() == ElementKind.CONSTRUCTOR ? definition.getEnclosingElement() : definition;
    return Stream.of("[\"%s\", %d, \"%s\"]".formatted(pathOf(unit), line, named.getSimpleName()));
  }

  private static Path pathOf(CompilationUnitTree unit) {
    return ROOT.relativize(Path.of(unit.getSourceFile().toUri()));
  }
}
