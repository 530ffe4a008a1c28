"""Creates specs, inspects them, and moves them through their phases.

`brain sdd create --level full login "Lock accounts"` has `creating` fill the templates, with what `related` finds.
Then `brain sdd advance login` has `reading` gather its notes, requirements and tasks into a `Bundle`. Three sets of
rules look at it: `structure` for ids and lifecycle, `gates` for what each phase must deliver, and `surroundings` for
links and code. Each finding says whether it holds up this phase. If none does, `advancing` edits the
properties, and saves them with a receipt. `inspect` is the same look, without the edit.
"""

from sdd.bundles.findings import Finding, Progress
from sdd.bundles.specs import Specs

__all__ = ["Finding", "Progress", "Specs"]
