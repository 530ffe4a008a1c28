"""After a tool: masks the secrets in its output, or tells of one that the harness has let through."""

from typing import Any

from brain.attention import Action, Item, raise_item
from brain.harnesses import events
from brain.harnesses.events import joined
from brain.redaction.project import redactor_for
from cli.hooks.occasion import Occasion

EXPOSED = "exposed"  # the kind of an item in the inbox
CUT = "[The rest is left out: this output holds a secret, and the hook is shown only its start. Ask for less.]"
WARNING = (
    "That output holds a secret of this project, which could not be masked. Do not repeat it or write it anywhere. "
    "To run the command again, pipe it through `brain redact`."
)


def masked(occasion: Occasion) -> Any:
    """None if the output may stay as it is."""
    event = occasion.event
    if event.name != events.POST_TOOL or not event.output:
        return None
    output = redactor_for(occasion.root, occasion.env).json(event.output)
    if output == event.output:
        return None
    # The cut may have gone through a second secret, which then is not known for one.
    return joined(output.rpartition("\n")[0], CUT) if event.output_is_cut else output


def report_exposure(occasion: Occasion) -> str:
    """No hook can replace what a failed tool said, so a person is told. Gives the warning for the agent.

    Only the project's own values count: failing tests print dummy passwords all day.
    """
    event, title = occasion.event, occasion.adapter.title
    if event.name != events.TOOL_FAILED:
        return ""
    if not any(value in event.error for value in redactor_for(occasion.root, occasion.env).literals):
        return ""
    summary = f"a failed {event.tool} call showed a secret of this project to the model of {title}; rotate it"
    look = Action("see the session", ("audit", "list", "--session", occasion.env.get("BRAIN_SESSION", "")))
    raise_item(occasion.ledger, Item(f"{EXPOSED}:{occasion.key}", EXPOSED, summary, [look]))
    return WARNING if event.name in occasion.adapter.hears else ""
