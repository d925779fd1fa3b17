"""Whether a place in code of an unknown language may be inside a string."""

import re


def is_in_string(before: str) -> bool:
    """Whether the code `before` a place leaves a backtick open, or a quote on its last line."""
    line = re.split(r"[\r\n]", before)[-1]
    without_apostrophes = re.sub(r"(?<=\w\w)'(?=\w)", "", line)
    return bool(before.count("`") % 2 or line.count('"') % 2 or without_apostrophes.count("'") % 2)
