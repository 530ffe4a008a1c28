"""The coding-agent harnesses: how each shows itself, where it keeps hooks, and how it speaks to them.

Gemini CLI is about to run `cat .env`. `brain connect` has put `brain hook gemini pre-tool` under `BeforeTool`, as
`gemini.ADAPTER.events` and `.entries` said. The hook's stdin names the tool `run_shell_command`: `.read` makes an
`Event` of it, and `.tools` one `Use`, the running of that command. From here on nothing knows which harness called.
The guard objects, and `.answer` words the `Reply` as Gemini wants it: `{"decision": "deny", "reason": "..."}`.

A new harness is one more module like `gemini`, and its line below.
"""

from collections.abc import Mapping

from brain.errors import UsageError
from brain.harnesses import antigravity, claude, codex, copilot, gemini, kimi, opencode, pi
from brain.harnesses.description import Adapter, Harness

HARNESSES = (
    claude.HARNESS,
    codex.HARNESS,
    gemini.HARNESS,
    copilot.HARNESS,
    opencode.HARNESS,
    pi.HARNESS,
    kimi.HARNESS,
    antigravity.HARNESS,
    Harness("cursor", ("CURSOR_AGENT",), ("cursor-agent",), ("cursor-agent",)),
    Harness("qwen", ("QWEN_CODE",), ("qwen",), ("@qwen-code/qwen-code",)),
    Harness("cline", ("CLINE_ACTIVE",), ("cline",)),
    Harness("aider", (), ("aider",)),
)
ADAPTERS = {harness.name: harness.adapter for harness in HARNESSES if harness.adapter}

__all__ = ["ADAPTERS", "HARNESSES", "Adapter", "Harness", "adapter_of", "harness_in"]


def adapter_of(name: str) -> Adapter:
    if name not in ADAPTERS:
        raise UsageError(f"{name!r:.60} is no harness that Brain connects to; give one of {', '.join(ADAPTERS)}")
    return ADAPTERS[name]


def harness_in(env: Mapping[str, str]) -> Harness | None:
    return next((harness for harness in HARNESSES if any(map(env.get, harness.variables))), None)
