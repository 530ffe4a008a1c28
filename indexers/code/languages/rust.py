"""Rust. What `impl Trait for &mut a::List<T>` holds belongs to `List`."""

from indexers.code.language import Language
from indexers.code.languages.rust_facts import DIALECT
from indexers.code.languages.rust_macros import unwrap_macros

LANGUAGE = Language(
    "rust",
    grammar="rust",
    queries=("rust",),
    name_noise=r"^(?:&|'\w+ |mut |dyn |\w+::)+|<.*| \+ .*",
    mask=unwrap_macros,
    dialect=DIALECT,
)
