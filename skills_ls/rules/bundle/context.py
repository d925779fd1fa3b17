"""What the words around a path say of it. The cues are English, Korean and Chinese."""

import re
from typing import NamedTuple

from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span

SHELLS = frozenset({"bash", "sh", "shell", "zsh", "fish", "console", "terminal", "!"})

# Bounds the cost of each look, however long the line.
_REACH = 200

# These are compiled on first use, by `re`'s own cache: most skills never need them.
_SENTENCE_END = r"[.!?;]\s+(?=[A-Z가-힣])|。"
_EXAMPLE = (
    r"(?i)\b(?:e\.g\b|for (?:example|instance)|such as|(?:something|looks?|paths?|files?) like"
    r"|(?:bad|wrong|avoid|never|do not|don't)\b|examples?\**:)|예[:)]|예를 들|예시|例如|比如|❌"
)
_IN_PROJECT = (
    r"(?i)\b(?:in|from|at|under) (?:your|the|this|their) (?:\S+ )?(?:project|repo|repository|app)\b"
    r"|\b(?:project|repo|repository|app)(?:'s| has| root)\b|(?:프로젝트|저장소)(?:의|에| 루트| 내)"
)
_MADE_BEFORE = (
    r"(?i)(?:\b(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|generate[sd]?"
    r"|produces?|outputs?|emits?|adds?|appends?|stores?|stored|scaffolds?|touch|tee|mkdir)\b"
    r"(?![-_/.])(?:(?!\b(?:see|read|run|running|use|using|with|from|per|via|by|following|based"
    r"|python3?|node|bash|sh|execute)\b)[^|]){0,60}"
    r"|(?:(?<=\s)>>?|\s-[oO]|--(?:out|dest|save)[\w-]*|\b(?:cp|mv) +(?:-\w+ +)*\S+)[ =]+[\"']?"
    r"|\b(?:copy|move|rename|download|export)\b.*\b(?:to|into|as) \W*"
    r"|(?:创建|生成|保存|写入|输出).{0,8})\Z"
)
_MADE_AFTER = (
    r"(?i)\W{0,3}(?:(?:is|are|will be|gets) (?:\w+ )?(?:created|written|generated|saved)"
    r"|\W*(?:auto-)?(?:generated|created)\b|(?:파일)?(?:으?로 저장|[을를에이가]? ?(?:새로 )?"
    r"(?:생성|저장|작성|만[들든드]|기록)))"
)


class Context(NamedTuple):
    before: str
    """The line up to the path."""
    after: str
    language: str | None
    """Of the code block that holds it: empty if it names none, None outside any."""

    @property
    def sentence(self) -> str:
        """The part of `before` that is in the path's own sentence."""
        return re.split(_SENTENCE_END, self.before.replace("e.g. ", "e.g.,"))[-1]

    @property
    def clause(self) -> str:
        """The path's sentence, on both sides of it."""
        return f"{self.sentence} {self.after[:60].partition('. ')[0]}"

    @property
    def is_in_project(self) -> bool:
        return bool(re.search(_IN_PROJECT, self.clause))

    @property
    def is_example(self) -> bool:
        return bool(re.search(_EXAMPLE, self.sentence))

    @property
    def is_output(self) -> bool:
        """The file is made when the skill runs."""
        return bool(re.search(_MADE_BEFORE, self.sentence) or re.match(_MADE_AFTER, self.after))


def context_of(document: Document, span: Span) -> Context:
    text = document.text
    before = text[max(span.start - _REACH, document.body_span.start) : span.start]
    after = text[span.end : span.end + _REACH]
    code = document.body.code_at(span.start)
    return Context(
        before.rpartition("\n")[2].rpartition("\r")[2],
        after.partition("\n")[0].partition("\r")[0],
        language_of(code) if isinstance(code, CodeBlock) else None,
    )


def language_of(block: CodeBlock) -> str:
    return block.info[:_REACH].partition(" ")[0].lower()


def lines_above(document: Document, offset: int, count: int) -> list[str]:
    """The nearest first. A long line is cut at its start."""
    start = max(offset - _REACH * (count + 1), document.body_span.start)
    return f"{document.text[start:offset]}.".splitlines()[-2 : -count - 2 : -1]
