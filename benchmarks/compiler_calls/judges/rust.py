"""Lists the calls of the workspace in the current folder as rust-analyzer resolves them. See ../sites.py.

The grammar finds the names that are called, and the server is asked for the definition of each.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from tree_sitter import Node, Query, QueryCursor
from tree_sitter_language_pack import get_language, get_parser

_CALLEE = "[(identifier) @name (scoped_identifier name: (_) @name) (field_expression field: (_) @name)]"
CALLS = f"""
(call_expression function: {_CALLEE})
(call_expression function: (generic_function function: {_CALLEE}))
(token_tree (identifier) @name . (token_tree . "("))
"""
STANDARD = ("core", "alloc", "std")  # each needs those before it
# For these the server skips the standard library's blanket method and shows the `impl` behind it.
FORWARDED = {("into", "from"), ("try_into", "try_from"), ("parse", "from_str"), ("to_string", "fmt")}


class Server(NamedTuple):
    """Just enough of the language server protocol: one request at a time."""

    requests: IO[bytes]
    replies: IO[bytes]

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def receive(self) -> Any:
        length = int(self.replies.readline().split()[1])
        self.replies.readline()
        return json.loads(self.replies.read(length))

    def ask(self, method: str, **params: object) -> Any:
        self.send(id=1, method=method, params=params)
        while "method" in (reply := self.receive()):
            pass
        return reply.get("result")

    def load(self, root: Path, prefix: Path) -> None:
        self.ask(
            "initialize",
            rootUri=root.as_uri(),
            capabilities={
                "general": {"positionEncodings": ["utf-8"]},
                "experimental": {"serverStatusNotification": True},
            },
            initializationOptions={
                "linkedProjects": [describe_workspace(prefix)],
                "checkOnSave": False,
                "procMacro": {"enable": False},
                "cachePriming": {"enable": False},
            },
        )
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass


def describe_workspace(prefix: Path) -> dict[str, object]:
    """The workspace's own crates, with every feature on, and the standard ones. Cargo would download the rest."""
    metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--offline", "--format-version=1"])
    targets = [(package, target) for package in json.loads(metadata)["packages"] for target in package["targets"]]
    libraries = {package["name"]: at for at, (package, target) in enumerate(targets) if "lib" in target["kind"]}
    crates = []
    for at, (package, target) in enumerate(targets):
        # A library's test-only dependencies would make cycles.
        is_library = libraries.get(package["name"]) == at
        needed = {each["name"] for each in package["dependencies"] if not (is_library and each["kind"] == "dev")}
        needed |= set() if is_library else {package["name"]}
        crates.append(
            {
                "root_module": target["src_path"],
                "edition": target["edition"],
                "deps": [
                    {"crate": libraries[name], "name": name.replace("-", "_")} for name in needed & set(libraries)
                ],
                "cfg": ["test", *(f'feature="{feature}"' for feature in package["features"])],
            }
        )
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    library = (prefix / "lib/rustlib/src/rust/library").resolve()
    standard = [
        {
            "display_name": name,
            "root_module": str(library / name / "src/lib.rs"),
            "edition": "2024",
            "deps": [{"crate": at, "name": lower} for at, lower in enumerate(STANDARD[:level])],
        }
        for level, name in enumerate(STANDARD)
    ]
    return {"sysroot": sysroot, "sysroot_src": str(library), "sysroot_project": {"crates": standard}, "crates": crates}


@cache
def syntax(path: Path) -> Node:
    return get_parser("rust").parse(path.read_bytes()).root_node


def text(node: Node) -> str:
    return (node.text or b"").decode()


def kind_of(name: Node) -> str:
    item = name.parent
    if item is None or item.type not in ("function_item", "function_signature_item", "struct_item"):
        return "generated" if item and item.type.startswith("token_") else "value"
    if item.type == "struct_item":
        return "constructor"
    owner = item.parent and item.parent.parent
    return {"trait_item": "interface method", "impl_item": "method"}.get(owner.type if owner else "", "function")


def judge(server: Server, root: Path, path: Path, name: Node) -> dict[str, object]:
    position = {"line": name.start_point.row, "character": name.start_point.column}
    found = server.ask("textDocument/definition", textDocument={"uri": path.as_uri()}, position=position)
    if not found:
        return {"kind": "unjudged"}
    home, start = Path(found[0]["uri"].removeprefix("file://")), found[0]["range"]["start"]
    if not home.is_relative_to(root):
        return {"kind": "outside"}
    row, column = start["line"], start["character"]
    defined = syntax(home).descendant_for_point_range((row, column), (row, column + 1))
    if defined is None or (home == path and defined == name):
        return {"kind": "unjudged"}
    if (text(name), text(defined)) in FORWARDED:
        return {"kind": "outside"}
    if defined.parent and defined.parent.type == "impl_item":  # `Self(...)`
        return {"kind": "value"}
    return {"kind": kind_of(defined), "targets": [[str(home.relative_to(root)), row + 1, text(defined)]]}


def in_attribute(node: Node | None) -> bool:
    return node is not None and (node.type == "attribute" or in_attribute(node.parent))


def is_called(name: Node) -> bool:
    """Among a macro's tokens, `fn name(`, `name!(` and `name, (` match the query too."""
    if name.parent is None or name.parent.type != "token_tree":
        return True
    before, after = (node.type if node else "" for node in (name.prev_sibling, name.next_sibling))
    return before != "fn" and after == "token_tree" and not in_attribute(name)


def sites(server: Server, root: Path) -> Iterator[dict[str, object]]:
    calls = Query(get_language("rust"), CALLS)
    for path in sorted(root.rglob("*.rs")):
        for name in QueryCursor(calls).captures(syntax(path)).get("name", []):
            if is_called(name):
                site = {"path": str(path.relative_to(root)), "line": name.start_point.row + 1, "name": text(name)}
                yield site | judge(server, root, path, name)


def main(prefix: Path) -> None:
    env = os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(map(str, prefix.glob("lib/*-linux-gnu")))}
    command = [prefix / "bin/rust-analyzer"]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        server = Server(process.stdin, process.stdout)
        server.load(Path.cwd(), prefix)
        for site in sites(server, Path.cwd()):
            print(json.dumps(site))
        process.terminate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
