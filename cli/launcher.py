"""The `brain` entry point."""


def main() -> int:
    from cli.local import run_here

    return run_here()
