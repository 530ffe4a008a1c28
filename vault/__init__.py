"""Obsidian Markdown, and the decision records written in it."""
