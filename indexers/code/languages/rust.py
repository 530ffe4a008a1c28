"""Rust. What `impl Trait for &mut a::List<T>` holds belongs to `List`."""

from indexers.code.language import Language

LANGUAGE = Language(
    "rust", grammar="rust", queries=("rust",), name_noise=r"^(?:&|'\w+ |mut |dyn |\w+::)+|<.*| \+ .*"
)
