"""The coding-agent harnesses, and how each shows itself to the commands that it runs."""

from collections.abc import Mapping
from typing import NamedTuple


class Harness(NamedTuple):
    name: str
    variables: tuple[str, ...]  # it sets them for its commands; a user's own settings, such as CODEX_HOME, are not here
    programs: tuple[str, ...]
    packages: tuple[str, ...] = ()  # folders from which an interpreter runs it


HARNESSES = (
    Harness("claude", ("CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION"), ("claude",), ("@anthropic-ai/claude-code",)),
    Harness("codex", ("CODEX_THREAD_ID", "CODEX_SANDBOX"), ("codex",), ("@openai/codex",)),
    Harness("gemini", ("GEMINI_CLI",), ("gemini",), ("@google/gemini-cli",)),
    Harness("copilot", ("COPILOT_CLI",), ("copilot",), ("@github/copilot",)),
    Harness("opencode", ("OPENCODE",), ("opencode",), ("opencode-ai",)),
    Harness("pi", ("PI_CODING_AGENT",), ("pi",), ("pi-coding-agent",)),
    Harness("kimi", (), ("kimi", "kimi-code", "kimi_cli"), ("@moonshot-ai/kimi-code", "kimi_cli")),
    Harness("antigravity", ("ANTIGRAVITY_AGENT",), ("agy",)),
    Harness("cursor", ("CURSOR_AGENT",), ("cursor-agent",), ("cursor-agent",)),
    Harness("qwen", ("QWEN_CODE",), ("qwen",), ("@qwen-code/qwen-code",)),
    Harness("cline", ("CLINE_ACTIVE",), ("cline",)),
    Harness("aider", (), ("aider",)),
)


def harness_in(env: Mapping[str, str]) -> Harness | None:
    return next((harness for harness in HARNESSES if any(map(env.get, harness.variables))), None)
