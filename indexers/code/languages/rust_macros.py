"""To the grammar, what a Rust macro is given is mere tokens. Hiding the macro lets it read the code among them."""

import re

from tree_sitter_language_pack import get_parser

from indexers.code.masks import blank

MAX_NESTED_MACROS = 4
MAX_MACRO_BYTES = 20_000
_AROUND_ITEMS = re.compile(
    rb"^([\w:]++! \{)"
    rb"((?=(?:\s*+(?://|#\[).*+)*+\s*+(?:pub|fn|async|unsafe|impl|struct|enum|trait|mod|use)\b)"
    rb"(?:\r?\n(?:[ \t].*+)?)++)^\}",
    re.MULTILINE,
)
_TOKEN = re.compile(
    rb"""(?P<macro>!(?<=\w!)\(|vec!\[) | (?P<open>[(\[{]) | (?P<close>[)\]}])
    | (?P<items>\n[ \t]*+(?:pub\S*+\ )?(?:unsafe\ )?(?:(?:impl|trait|mod)\b[^{;]{0,999}+|extern\ "\w+"\ )\{)
    | //.*+ | /\*(?s:.*?)(?:\*/|\Z) | r(?P<fence>\#*+)"(?s:.*?)(?:"(?P=fence)|\Z) | "(?:[^"\\]++|\\(?s:.))*+"?
    | '\\?.'""",
    re.VERBOSE,
)


def unwrap_macros(source: bytes) -> bytes:
    """`cfg_net! { pub fn bind() {} }` becomes its items, `check!(a.b())` a call, and `vec![a.b()]` an array."""
    source = _AROUND_ITEMS.sub(lambda macro: blank(macro[1]) + macro[2] + b" ", source)
    unwrapped, parser = bytearray(source), get_parser("rust")
    opened: list[tuple[str | None, int, int]] = []  # kind, offset, macros around it
    for token in _TOKEN.finditer(b"\n" + source):
        kind = token.lastgroup
        if kind in ("macro", "open", "items"):
            opened.append((kind, token.start() - 1, (opened[-1][2] if opened else 0) + (kind == "macro")))
        elif kind == "close" and opened:
            kind, start, depth = opened.pop()
            if kind != "macro" or depth > MAX_NESTED_MACROS or (opened and opened[-1][0] == "items"):
                continue
            width = 1 if source[start] == ord("!") else len("vec!")
            given = unwrapped[start + width : token.end() - 1]
            if len(given) <= MAX_MACRO_BYTES and b"(" in given[1:] and not source.endswith(b"::", 0, start):
                callee = b"f" if width == 1 else b""
                if not parser.parse(callee + given + b";").root_node.has_error:
                    unwrapped[start : start + width] = b" " * width
    return bytes(unwrapped)
