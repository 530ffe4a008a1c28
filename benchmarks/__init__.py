"""Benchmarks. Each module reproduces figures of docs/benchmarks.md with one command."""
