"""Where a list may open by itself, before any letter of a word is typed.

Enter takes the first item of an open list. So none opens where a line can end, as after
`allowed-tools:`, but only inside something that is yet to be closed.
"""

import re

from skills_ls.ide.files import is_page
from skills_ls.index.checked import CheckedFile

TRIGGERS = ("(", "/", "#", "`", "{", '"')

_OPEN_IN_MARKDOWN = re.compile(r"(?:\]\([^\s()]*+|\bSkill\(|\$\{)\Z")


def may_open_by_itself(file: CheckedFile, offset: int) -> bool:
    document = file.document
    before = document.text[document.lines.span_at(offset).start : offset]
    if not is_page(file):
        return re.sub(r"\\.", "", before).count('"') % 2 == 1
    is_in_code_span = before.count("`") % 2 == 1 and "```" not in before
    return not before.endswith('"') and (is_in_code_span or bool(_OPEN_IN_MARKDOWN.search(before)))
