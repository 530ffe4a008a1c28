from brain.sessions.folding import Activity, activity_of, last_fired, sole_context

__all__ = ["Activity", "activity_of", "last_fired", "sole_context"]
