// Lists the calls of the module in the current folder as go/types resolves them. See ../sites.py.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	positions = token.NewFileSet()
	standard  = importer.ForCompiler(positions, "source", nil)
	module    = string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(must(os.ReadFile("go.mod")))[1])
	imported  = map[string]*types.Package{}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inModule(path string) bool { return path == module || strings.HasPrefix(path, module+"/") }

// An external test sees the package under test together with that package's own test files.
type loader struct{ underTest *types.Package }

func (l loader) Import(path string) (*types.Package, error) {
	switch {
	case l.underTest != nil && l.underTest.Path() == path:
		return l.underTest, nil
	case inModule(path):
		if imported[path] == nil {
			folder := "." + strings.TrimPrefix(path, module)
			imported[path], _ = loader{}.check(path, folder, must(build.ImportDir(folder, 0)).GoFiles, nil)
		}
		return imported[path], nil
	case strings.Contains(strings.Split(path, "/")[0], "."):
		return nil, fmt.Errorf("%s is not installed", path)
	}
	return standard.Import(path)
}

func (l loader) check(path, folder string, names []string, info *types.Info) (*types.Package, []*ast.File) {
	var files []*ast.File
	for _, name := range names {
		files = append(files, must(parser.ParseFile(positions, filepath.Join(folder, name), nil, 0)))
	}
	// Missing libraries cause errors; the checker goes on and resolves the rest.
	checked, _ := (&types.Config{Importer: l, Error: func(error) {}}).Check(path, positions, files, info)
	return checked, files
}

func calleeName(callee ast.Expr) (name, qualifier *ast.Ident) {
	switch node := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return node, nil
	case *ast.SelectorExpr:
		qualifier, _ = node.X.(*ast.Ident)
		return node.Sel, qualifier
	case *ast.IndexExpr:
		return calleeName(node.X)
	case *ast.IndexListExpr:
		return calleeName(node.X)
	}
	return nil, nil
}

func kindOf(target, qualifier types.Object) string {
	if library, ok := qualifier.(*types.PkgName); ok && !inModule(library.Imported().Path()) {
		return "outside"
	}
	if target == nil {
		return "unjudged"
	}
	if target.Pkg() == nil || filepath.IsAbs(positions.Position(target.Pos()).Filename) {
		return "outside"
	}
	function, ok := target.(*types.Func)
	switch {
	case !ok:
		return "value"
	case function.Signature().Recv() == nil:
		return "function"
	case types.IsInterface(function.Signature().Recv().Type()):
		return "interface method"
	}
	return "method"
}

func (l loader) report(path, folder string, names []string) *types.Package {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, files := l.check(path, folder, names, info)
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				if name, qualifier := calleeName(call.Fun); name != nil {
					printSite(name, info.Uses[name], kindOf(info.Uses[name], info.Uses[qualifier]))
				}
			}
		}
	}
	return checked
}

func printSite(name *ast.Ident, target types.Object, kind string) {
	at := positions.Position(name.Pos())
	site := map[string]any{"path": at.Filename, "line": at.Line, "name": name.Name, "kind": kind}
	if kind != "outside" && kind != "unjudged" {
		defined := positions.Position(target.Pos())
		site["targets"] = [][]any{{defined.Filename, defined.Line, target.Name()}}
	}
	fmt.Println(string(must(json.Marshal(site))))
}

func main() {
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			path := filepath.Join(module, folder)
			tested := loader{}.report(path, folder, slices.Concat(found.GoFiles, found.TestGoFiles))
			loader{tested}.report(path+"_test", folder, found.XTestGoFiles)
		}
		return nil
	})
}
