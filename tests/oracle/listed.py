"""One skill as a real assistant reports it."""

from pathlib import Path
from typing import NamedTuple


class Listed(NamedTuple):
    path: Path
    """An assistant that prints no paths is known only by the last folder of this."""
    name: str | None
    """None, as is the description, for a skill that loads but is shown to nobody."""
    description: str | None
    for_model: bool | None = None
    """Whether the model is offered it; None where that is not observed."""
