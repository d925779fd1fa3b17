"""A skill file as a loader meets it, with the parses that loaders can share."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.agreed import agreed_fields
from skills_ls.assistants.parsers.tree import Parser, PastLimitError, Table, Value
from skills_ls.spec.limits import FRONTMATTER_BYTES
from skills_ls.syntax.document import Document, parse
from skills_ls.text.lines import LINE_END


class SkillFile:
    """Lives as long as one version of a file is being judged."""

    def __init__(self, text: str, folder: str, document: Document | None = None) -> None:
        self.text = text
        self.folder = folder
        self._document = document
        self._parsed: dict[tuple[Parser, str], Value | DroppedError] = {}
        frontmatter = document and document.frontmatter
        self.agreed = agreed_fields(frontmatter) if frontmatter else None
        """The fields, if the frontmatter is so ordinary that every parser reads it alike."""
        self._agreed_yaml = ""
        if frontmatter and self.agreed is not None:
            self._agreed_yaml = frontmatter.fences.content.of(text)

    @property
    def document(self) -> Document:
        """Our own tolerant reading, for an assistant whose parser is known only by description."""
        self._document = self._document or parse(self.text)
        return self._document

    def between(self, opening: re.Pattern[str], closing: re.Pattern[str]) -> str:
        """The frontmatter, by a loader's idea of the two fences."""
        if self._agreed_yaml:
            return self._agreed_yaml
        if not (first := opening.match(self.text)):
            raise DroppedError(reasons.NO_FRONTMATTER)
        if last := closing.search(self.text, first.end()):
            return self.text[first.end() : last.start()]
        if closing.match(self.text, first.end() - len("\n")):  # The fences share a line break.
            return ""
        raise DroppedError(reasons.UNCLOSED)

    def unread(self) -> tuple[Reason, ...]:
        """For a loader that sees no frontmatter and loads the file all the same."""
        frontmatter = self.document.frontmatter
        return (reasons.FIELDS_LOST,) if frontmatter and frontmatter.entries else ()

    def with_line_feeds(self, yaml: str) -> str:
        """For a loader that first turns each CRLF and each lone CR into LF."""
        return yaml if yaml == self._agreed_yaml else LINE_END.sub("\n", yaml)

    def fields(self, parser: Parser, yaml: str) -> Table:
        """The top-level mapping; empty if `yaml` is something else."""
        if self.agreed is not None and yaml == self._agreed_yaml:
            return self.agreed
        if len(yaml) > FRONTMATTER_BYTES + len("\r\n"):
            raise PastLimitError
        if (parser, yaml) not in self._parsed:
            try:
                self._parsed[parser, yaml] = parser(yaml)
            except DroppedError as error:
                self._parsed[parser, yaml] = error.with_traceback(None)
        result = self._parsed[parser, yaml]
        if isinstance(result, DroppedError):
            raise DroppedError(*result.reasons, line=result.line)
        return result if isinstance(result, Table) else Table()
