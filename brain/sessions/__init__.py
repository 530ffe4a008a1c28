from brain.sessions.folding import Activity, activity_of, last_fired

__all__ = ["Activity", "activity_of", "last_fired"]
