"""TypeScript with JSX. It has its own grammar, since `<T>x` is a cast in one and an element in the other."""

from dataclasses import replace

from indexers.code.languages import typescript

LANGUAGE = replace(typescript.LANGUAGE, grammar="tsx", queries=(*typescript.LANGUAGE.queries, "javascript_jsx"))
