"""Creates specs, inspects them, and moves them through their phases.

`brain sdd create --level full login "Lock accounts"` has `creating` fill the templates, with what `related` finds. Later
`brain sdd advance login` has `reading` gather the spec's notes, requirements and tasks into a `Bundle`. Three sets of
rules look at it: `structure` for ids and lifecycle, `gates` for what each phase must deliver, and `surroundings` for
links and code. Each finding names the phase that it holds up. If none holds up this one, `advancing` edits the
properties, and saves them with a receipt. `inspect` is the same look, without the edit.
"""

from sdd.bundles.findings import Finding, Progress
from sdd.bundles.specs import Specs

__all__ = ["Finding", "Progress", "Specs"]
