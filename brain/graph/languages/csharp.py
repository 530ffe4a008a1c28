"""C#."""

from brain.graph.languages.catalogue import PackageRules

RULES = PackageRules("csharp:")
