"""`Fix`: a change to the table that is shown, and that the user can usually undo."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from seedbook.i18n import t

#: The kinds that came with `Setup.rules` 2. An older set-up keeps its scores without them.
LATER_KINDS = ("classes", "formula", "front", "lookup", "marker", "serial", "text")
_WORDED_AS = {"classes": "spelling", "marker": "code", "serial": "id"}


@dataclass(frozen=True)
class Fix:
    #: "kind" or "kind:column". In `Setup.undo` it turns the fix off.
    id: str
    values: Mapping[str, Any]
    applied: bool = True
    #: False where no model could run without it.
    undoable: bool = True

    @property
    def message(self) -> str:
        kind, _, column = self.id.partition(":")
        kind = _WORDED_AS.get(kind, kind)
        return t(
            f"lab.fix.{kind}" + ("" if self.applied else ".undone"), column=column, **self.values
        )

    def to_dict(self) -> dict[str, Any]:
        flags = {"applied": self.applied, "undoable": self.undoable}
        return {"id": self.id, "message": self.message, **flags}
