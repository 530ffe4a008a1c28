"""Rust. What `impl Trait for &mut a::List<T>` holds belongs to `List`."""

import re

from indexers.code.language import Language
from indexers.code.masks import blank

# To the grammar, the items in `cfg_net! { pub fn bind() {} }` are mere tokens until the macro is hidden.
_MACRO_AROUND_ITEMS = re.compile(
    rb"^([\w:]++! \{)"
    rb"((?=(?:\s*+(?://|#\[).*+)*+\s*+(?:pub|fn|async|unsafe|impl|struct|enum|trait|mod|use)\b)"
    rb"(?:\r?\n(?:[ \t].*+)?)++)^\}",
    re.MULTILINE,
)

LANGUAGE = Language(
    "rust",
    grammar="rust",
    queries=("rust",),
    name_noise=r"^(?:&|'\w+ |mut |dyn |\w+::)+|<.*| \+ .*",
    mask=lambda source: _MACRO_AROUND_ITEMS.sub(lambda macro: blank(macro[1]) + macro[2] + b" ", source),
)
