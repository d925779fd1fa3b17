"""What the words around a path say of it. The cues are English, Korean and Chinese."""

import re
from dataclasses import dataclass

from skills_ls.syntax.body import SHELLS, CodeBlock, PassageKind
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import variable_before
from skills_ls.text.edits import Span

# Bounds the cost of each look, however long the paragraph.
_REACH = 200

# These are compiled on first use, by `re`'s own cache: most skills never need them.
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)[.!?][*_)\"]*\s+(?![a-z])|。|\n[ >]*(?=\*\*|[A-Z])| \| "
# A comma between two code spans only lists them.
_CLAUSE_END = (
    r"(?<!`),|,(?! (?:and |or )?`)|[;:—–→(|]| -+ |[，；：]"  # noqa: RUF001
    r"|\b(?:but|then|instead|without|until|unless|before|after|so|forget|skip)\b"
)
_MARKUP = r"[\s`*_\"'\[]*"

_EXAMPLE = (
    r"(?i)\b(?:e\.g\b|for (?:example|instance)|such as|(?:something|looks?|paths?|files?) like"
    r"|(?:examples?|bad|good|wrong|correct|valid|invalid)\**:)|예[:)]|예를 들|예시|例如|比如|[❌✅]"
)
_NEGATION = r"(?i)\b(?:avoid|never|do not|don't|no longer|there is no|(?:is|are) not)\b|\bno\W*\Z"
_PAST = (
    r"(?i)\b(?:remov|delet|renam|mov|replac|retir|deprecat|supersed|migrat|archiv|dropp|relocat)ed\b"
    r"|\b(?:remove|delete|rm|legacy|former(?:ly)?|previous(?:ly)?|old|obsolete|gone|historical"
    r"|no longer|used to|was|were|said|quoted|absent|(?:not|never) exist(?:s|ed)?)\b|n't exist"
    r"|삭제|제거|폐기|예전|이전|옮겨|옮겼|删除|移除|废弃"
)
_PROJECT = (
    r"(?:project|repo|repository|app|application|code ?base|checkout|clone|workspace|monorepo"
    r"|working (?:directory|tree|copy)|source tree)"
)
_IN_PROJECT = (
    rf"(?i)\b(?:in|inside|within|from|at|under|of) (?:your|the|this|their|that|each|a) "
    rf"(?:\S+ ){{0,2}}?{_PROJECT}\b(?![-/])|\b{_PROJECT}(?:['’]s| has| root)\b"  # noqa: RUF001
    r"|(?:프로젝트|저장소|코드베이스)(?:의|에| 루트| 내)|(?:项目|仓库)(?:的|中|根)"
)
_OWNER = rf"(?i)(?:(?<!skill)['’]s|\byour|\btheir|사용자의|用户的)(?: own| existing)?{_MARKUP}\Z"  # noqa: RUF001
_OWN_FOLDER = r"(?i)\bbundled\b|\b(?:this|the) skill(?:'s| (?:folder|dir|root))|this SKILL\.md"
_OPTIONAL = (
    r"(?i)\bif (?:it |one |they )?(?:exists?|present|available)\b|\bif\b.*\bexists\b"
    r"|\(optional\)|있으면|있다면|如果存在"
)
_MAKE = (
    r"(?i)\b(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed|ing)|generate[sd]?|put"
    r"|(?<!one )place|produces?|outputs?|emits?|adds?|appends?|stores?|stored|scaffolds?|records?"
    r"|log)\b(?![-_/.])"
)
_TRANSFER = r"(?i)\b(?:copy|move|rename|download|export|extract)\b.*\b(?:to|into|as)" + _MARKUP
# Between "write" and a path, one of these makes the path the source of what is written.
_SOURCE = (
    r"(?i)\b(?:see|read|run|running|use|using|with|from|per|via|by|following|follow|based|refer"
    r"|according|template|format|defined|described|listed|shown|specified|documented|against"
    r"|python3?|node|bash|sh|execute)\b"
)
_OBJECT = r"\s*(?:(?:an?|the|new|file|script|called|named|(?:and|or) \w+)\b\W*|`[^`]+`,? )*"
_DESTINATION = r"\b(?:to|into|as|in|at|under|called|named)(?: (?:an?|the|new|file))*"
_MADE_AFTER = (
    r"(?i)[`*]* ?(?:(?:is|are|will be|gets) (?:\w+ )?(?:created|written|generated|saved)"
    r"|\W*(?:auto-generated|(?:generated|created)(?:\)| (?:by|on|at|when|during)\b))"
    r"|(?:파일)?(?:으?로 저장|[을를에이가]? ?(?:새로 )?(?:생성|저장|작성|만[들든드]|기록)))"
)
_LISTS_OUTPUTS = r"(?i)\b(?:(?:create|generate|write|produce)[sd]?|(?:merges|brings) in)\b"
_POINTER = r"(?i)\b(?:see|read|load|open|consult|refer to|follow|copy|use|via)\b|参[考见]"
_KOREAN_USE = r"\W{0,3}(?:파일|스크립트)?(?:[을를로]|으로)? ?(?:실행|참고|참조|읽|사용)"
_RUNNER = (
    r"(?i)(?:\b(?:python[\d.]*|node|bash|sh|zsh|ruby|perl|bun|tsx|pwsh|source|run|execute|call)"
    rf"(?: +-[\w-]+| +the(?: \w+)?| +script)*:?|\brun(?: \w+){{1,3}}:|运行|执行){_MARKUP}\Z"
)
_SHOWS_OUTPUT = (
    r"(?i)(?:\b(?:outputs?|results?|responses?|logs?|prints?|returns|you (?:will|should) see)\b"
    r"|출력|결과|输出)[^:.,]{0,25}[:：]?[*_\s]*\Z"  # noqa: RUF001
)
_ASKS_TO_ACT = r"(?i)\b(?:run|execute|use|to|with|check|view|save|write|read)\b|실행하|运行"
_SAMPLE_LANGUAGES = ("log", "output", "diff")


@dataclass(frozen=True)
class Context:
    before: str
    """The paragraph, list item or table row up to the path. In a code block, the line."""
    after: str
    kind: PassageKind
    language: str | None
    """Of the code block that holds it: empty if it names none, None outside any."""
    introduction: str
    """The last sentence before the list, table or code block that holds it."""

    @property
    def sentence_before(self) -> str:
        """Without asides in brackets, which are about something else."""
        return re.sub(r"\([^()]*\)", "", re.split(_SENTENCE_END, self.before)[-1])

    @property
    def clause_before(self) -> str:
        return re.split(_CLAUSE_END, self.sentence_before)[-1]

    @property
    def sentence(self) -> str:
        """On both sides of the path."""
        return f"{self.sentence_before} {re.split(_SENTENCE_END, self.after[:80])[0]}"

    @property
    def is_in_project(self) -> bool:
        """As in "the user's `TODO.md`" or "run `test.sh` from their checkout"."""
        if re.search(_OWNER, self.before):
            return True
        clause = f"{self.clause_before} {re.split(_CLAUSE_END, self.after[:80])[0]}"
        opening = re.match(r"(?i)\W*(?:in|from|at|inside)\b[^,]*[,:]", self.sentence_before)
        places = [clause.partition(". ")[0], opening[0] if opening else ""]
        is_placed = any(re.search(_IN_PROJECT, place) for place in places)
        return is_placed and not re.search(_OWN_FOLDER, self.sentence)

    @property
    def is_introduced_as_projects(self) -> bool:
        return bool(re.search(_IN_PROJECT, self.introduction))

    @property
    def is_optional(self) -> bool:
        return bool(re.search(_OPTIONAL, self.sentence))

    @property
    def is_example(self) -> bool:
        """Shown rather than meant."""
        return self.is_denied or bool(re.search(_EXAMPLE, self.sentence_before))

    @property
    def is_denied(self) -> bool:
        """A "never" counts only in the path's own clause."""
        return bool(re.search(_NEGATION, self.clause_before))

    @property
    def tells_of_the_past(self) -> bool:
        """As in "`a.py` has been removed"."""
        return speaks_of_the_past(self.sentence)

    @property
    def is_sample_code(self) -> bool:
        """In a block that holds anything but commands."""
        return self.language is not None and self.language not in (*SHELLS, "powershell", "pwsh")

    @property
    def is_in_quotation(self) -> bool:
        """Within a quoted sentence of prose, which shows what someone might write or say."""
        if self.language is not None:
            return False
        before = re.sub(r"`[^`]*(?:`|\Z)", "", self.before)
        is_open = before.count('"') % 2 == 1 or before.rfind("“") > before.rfind("”")
        has_words = re.search(r'(?:\A|[\s(*_])["“][^\W\d_][^"”]* [^"”]*\Z', before)
        return bool(is_open and has_words and re.search(r'["”]', self.after))

    @property
    def is_in_list_of_examples(self) -> bool:
        is_introduced = self.kind == "item" and self.introduction.rstrip("*_ ").endswith(":")
        return is_introduced and bool(re.search(_EXAMPLE, self.introduction))

    @property
    def is_printed(self) -> bool:
        """In a block that shows what a program prints."""
        if self.language is None:
            return False
        if self.language in _SAMPLE_LANGUAGES or re.match(r"(?i)\W*output:", self.before):
            return True
        if self.language in ("sh", "bash", "zsh") and self.follows_runner:
            return False  # the command that does the printing
        is_introduced = re.search(_SHOWS_OUTPUT, self.introduction)
        return bool(is_introduced) and not re.search(_ASKS_TO_ACT, self.introduction)

    @property
    def is_output(self) -> bool:
        """The text says that the file is made when the skill runs."""
        clause = self.clause_before
        if re.match(_MADE_AFTER, self.after) or re.search(rf"{_TRANSFER}\Z", clause):
            return True
        if re.search(r"(?:创建|生成|保存|写入|输出).{0,8}\Z", clause):
            return True
        # "Save to: `a.md`" is one clause, for all its colon.
        labelled = re.sub(rf":(?={_MARKUP}\Z)", " ", self.sentence_before)
        *earlier, rest = re.split(_MAKE, re.split(_CLAUSE_END, labelled)[-1])
        if not earlier or re.search(_SOURCE, rest):
            return False
        return bool(re.fullmatch(rf"(?s)(?:{_OBJECT}|.*{_DESTINATION}){_MARKUP}", rest))

    @property
    def is_in_list_of_outputs(self) -> bool:
        if self.kind != "item" or not self.introduction.rstrip("*_ ").endswith(":"):
            return False
        if re.search(_POINTER, self.before) or re.search(_SOURCE, self.introduction):
            return False
        return bool(re.search(_LISTS_OUTPUTS, self.introduction))

    @property
    def is_pointed_to(self) -> bool:
        """The reader is told to read or use it."""
        is_told = re.search(_POINTER, self.sentence_before[-45:])
        return bool(is_told or re.match(_KOREAN_USE, self.after))

    @property
    def follows_runner(self) -> bool:
        """As in "run `a.sh`" or `python a.py`."""
        return bool(re.search(_RUNNER, self.before))

    @property
    def is_listed(self) -> bool:
        """It opens a list item or a table row, as in an index of files."""
        return self.kind in ("item", "row") and not re.search(r"[^\W\d_]", self.before)


def speaks_of_the_past(text: str) -> bool:
    """Words within paths do not count."""
    return bool(re.search(_PAST, re.sub(r"\S*/\S*", "", text)))


def context_of(document: Document, span: Span) -> Context:
    text, body = document.text, document.body
    if variable := variable_before(text, span):
        span = Span(variable.start, span.end)
    code, passage = body.code_at(span.start), body.passage_at(span.start)
    bounds = passage.span if passage else document.body_span
    before = _read(text, max(span.start - _REACH, bounds.start), span.start)
    after = _read(text, span.end, min(span.end + _REACH, bounds.end))
    if passage is None or passage.kind in ("code", "html"):
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    introduction = ""
    if passage:
        start, end = passage.introduction
        introduction = _read(text, max(start, end - _REACH), end).strip()
    return Context(
        before=before,
        after=after,
        kind=passage.kind if passage else "paragraph",
        language=code.language if isinstance(code, CodeBlock) else None,
        introduction=re.split(_SENTENCE_END, introduction)[-1],
    )


def _read(text: str, start: int, end: int) -> str:
    return text[start:end].replace("\r\n", "\n").replace("\r", "\n")
