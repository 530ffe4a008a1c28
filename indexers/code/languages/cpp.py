"""C++. `List<T>::size` belongs to `List`, wherever it is written."""

from dataclasses import replace

from indexers.code.languages import c, c_facts

LANGUAGE = replace(
    c.LANGUAGE,
    name="cpp",
    grammar="cpp",
    queries=("c", "cpp"),
    name_noise=r"^\((?:[\w :]*\*)? *|(?<!\()\)$|(?<!operator)(?:\(\).*|<\w.*>(?=::|$))",
    dialect=c_facts.CPP,
)
