"""Every weight of the ranking. `python -m benchmarks.tune` fits the table; docs/ranking.md says how."""

from typing import NamedTuple

from brain.store.candidates import ColumnWeights

CHUNK_COLUMNS = ColumnWeights(name=4.0, path=1.0)
FILE_COLUMNS = ColumnWeights(name=3.0, path=8.0)
SIDE_DISCOUNT = 0.7  # on the BM25 of tests, examples and data when candidates are chosen
REPEAT_PENALTY = 2.5  # in `search`, on a file's second hit; it grows with each further one
PACK_MARGIN = 5.0  # `context` leaves out what scores this far under the best
NOTE_MARGIN = 3.0  # and brings forward a note that comes this near


class Weight(NamedTuple):
    question: float
    report: float


SIGNALS = {
    "text": Weight(2.0, 1.5),
    "headline": Weight(0.0, 1.0),
    "word_order": Weight(0.5, 0.3),
    "meaning": Weight(6.0, 4.0),
    "symbol_name": Weight(1.0, 0.5),
    "mentioned": Weight(1.0, 1.0),
    "stack_frame": Weight(3.0, 1.5),
    "substance": Weight(1.0, 1.0),
    "is_type": Weight(0.3, 0.0),
    "file_text": Weight(2.0, 2.0),
    "file_headline": Weight(0.0, 1.0),
    "file_hits": Weight(1.0, 1.0),
    "file_meaning": Weight(2.0, 2.0),
    "file_name": Weight(2.0, 1.0),
    "file_mentioned": Weight(3.0, 1.0),
    "file_defines": Weight(0.5, 0.5),
    "file_size": Weight(1.0, 2.0),
    "is_test": Weight(-3.0, -3.0),
    "is_aside": Weight(-2.5, -3.0),
    "is_prose": Weight(-1.5, -3.0),
}

# The labelled questions all ask for source code, and few hold a path, so a fit would mislead on these.
SET_BY_JUDGEMENT = {
    "question": {"stack_frame", "file_mentioned", "is_test", "is_aside", "is_prose"},
    "report": {"is_test", "is_aside", "is_prose"},
}
