"""The YAML parsers of the JavaScript loaders, as one grammar with their differences named.

libyaml cannot stand in for them: they differ from it, and from each other, on tabs, on the
indentation of wrapped values, on what breaks a line and on what may follow a closing quote.
"""

from skills_ls.assistants.parsers import schemas
from skills_ls.assistants.parsers.javascript.cursor import Dialect
from skills_ls.assistants.parsers.javascript.reader import Reader
from skills_ls.assistants.parsers.tree import Value


class _Parser(Dialect):
    """A dialect that can be called, as the other parsers are."""

    def __call__(self, text: str) -> Value:
        return Reader(text, self).document()


JS_YAML_3 = _Parser(schemas.JS_YAML_3, is_js_yaml_3=True)
JS_YAML_4 = _Parser(schemas.JS_YAML_4)
YAML_PACKAGE = _Parser(schemas.CORE, follows_spec=True)
CLAUDE_CODE_YAML = _Parser(schemas.CORE, follows_spec=True, is_claude_code=True)
