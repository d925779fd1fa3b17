"""Runs a profile's loader on a file, and finds which of the author's slips are to blame.

A loader's own complaint names a symptom: after a byte-order mark, Codex finds no frontmatter. To
name causes we run it again on copies of the file, each with all slips cured but one.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import MISSING, Cause
from skills_ls.assistants.model import DroppedError, Prediction, Reason, Verdict
from skills_ls.assistants.parsers.javascript_values import as_string
from skills_ls.assistants.parsers.tree import PastLimitError, Table
from skills_ls.assistants.profile import Loaded, Profile
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.slips import Slip, meaning_of, slips_of
from skills_ls.spec.fields import SWITCHES
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Scalar
from skills_ls.text.edits import Span, apply_edits
from skills_ls.text.words import collapse, shorten

_GRAVITY: dict[Verdict, int] = {"loads": 0, "altered": 1, "unknown": 2, "dropped": 3}
# Slips tried one by one: fewer in long frontmatter, as each try parses all of it.
_MOST_TRIES = 16
_CHARACTERS_TRIED = 32_000
_LIMITS = ("disallowed-tools", "paths", "hooks")
"""The restrictions besides the invocation settings."""
_PAST_LIMIT = Reason(
    Cause.INVALID_YAML,
    "unknown",
    "the frontmatter is larger or deeper than skills-ls reads",
    "Shorten the frontmatter, and close it with `---`.",
    certain=False,
)
_READ_AS_TEXT = Reason(
    Cause.INVALID_YAML,
    "altered",
    "the frontmatter is read as one piece of text",
    "Put a space after each key's colon.",
    loses_every_field=True,
)


class Predictor:
    """What each assistant makes of one version of one file, wherever the file is.

    It keeps the parses and the cured copies, which the assistants share.
    """

    def __init__(self, document: Document, folder: str, file_name: str = SKILL_FILE) -> None:
        self.document = document
        self.file = SkillFile(document.text, folder, document)
        self.file_name = file_name
        self.meaning = meaning_of(document)
        self.copies: dict[frozenset[int], SkillFile] = {}

    def predict(self, profile: Profile) -> Prediction:
        prediction = self.of_content(profile)
        if self.file_name == SKILL_FILE:
            return prediction
        message = f"the file is named `{self.file_name}`, not `{SKILL_FILE}`"
        effect = profile.other_file_case
        misnamed = Reason(
            Cause.FILE_NAME_CASE, effect, message, "Rename the file.", certain=effect != "unknown"
        )
        return _with_reasons(prediction, (misnamed, *prediction.reasons))

    def of_content(self, profile: Profile) -> Prediction:
        fault, frontmatter = self.document.fault, self.document.frontmatter
        if fault and fault.kind != "not-utf8":
            return _with_reasons(Prediction("unknown"), [self.unreadable(profile)])
        if frontmatter and frontmatter.error and frontmatter.error.past_limit:
            return Prediction("unknown", reasons=(_PAST_LIMIT,))
        loaded, found = self.run(profile, self.file)
        name, description = loaded.name, loaded.shown or loaded.description
        if found:
            found = [self.located(reason) for reason in self.causes(profile, found)]
        if fault and (profile.bad_bytes != "altered" or "\ufffd" in f"{name}{description}"):
            found.insert(0, self.unreadable(profile))
        plain = Prediction("loads", name, description, (), _is_model_invocable(profile, loaded))
        return _with_reasons(plain, found) if found else plain

    def unreadable(self, profile: Profile) -> Reason:
        kind, message, _ = self.document.fault or ("", "", 0)
        if kind in ("not-utf8", "utf-16"):
            effect = profile.utf_16 if kind == "utf-16" else profile.bad_bytes
            remedy = "Save the file as UTF-8."
            return Reason(Cause.NOT_UTF8, effect, message, remedy, certain=effect != "unknown")
        if kind == "too-large":
            remedy = "Move detail into files that the body links to."
            return Reason(Cause.FILE_TOO_LARGE, "unknown", message, remedy, certain=False)
        return reasons.differs("unknown", message, "Make the file readable.")

    def run(self, profile: Profile, file: SkillFile) -> tuple[Loaded, list[Reason]]:
        """What the loader ends up with, and the symptoms if that is not what the author meant."""
        try:
            loaded = profile.load(file)
        except DroppedError as error:
            return Loaded(None, None, Table()), list(error.reasons)
        except PastLimitError:
            return Loaded(None, None, Table()), [_PAST_LIMIT]
        if not (loaded.reasons or loaded.fields) and self.is_one_long_value:
            return loaded, [_READ_AS_TEXT]
        if not loaded.reasons:
            return loaded, list(self.departures(profile, loaded))
        found = list(loaded.reasons)
        if sweeping := [reason for reason in found if not reason.key or reason.loses_every_field]:
            # These stand for all that follows from them.
            is_lost = any(reason.loses_restriction for reason in self.departures(profile, loaded))
            limits = (
                key for key in _LIMITS if key in self.meaning.entries and key in profile.fields
            )
            is_lost |= any(key not in loaded.fields for key in limits)
            others = [reason for reason in found if reason not in sweeping]
            return loaded, [r._replace(loses_restriction=is_lost) for r in sweeping] + others
        explained = {reason.key for reason in found}
        return loaded, found + [
            r for r in self.departures(profile, loaded) if r.key not in explained
        ]

    @cached_property
    def is_one_long_value(self) -> bool:
        """With no space after any colon, the frontmatter is valid YAML that has no fields."""
        frontmatter = self.document.frontmatter
        if not (frontmatter and frontmatter.error) or frontmatter.entries:
            return False
        return bool(
            re.search(r"(?m)^[a-z][\w-]*+:[^\s/]", frontmatter.fences.content.of(self.file.text))
        )

    def departures(self, profile: Profile, loaded: Loaded) -> Iterator[Reason]:
        for key, read in ("name", loaded.name), ("description", loaded.description):
            meant = self.meaning.texts.get(key)
            if meant and read not in meant and not self.is_faithful(read or "", meant):
                message = f'`{key}` is read as "{shorten(collapse(read or ""), 60)}"'
                remedy = "Write the value on one line, in quotes."
                reason = loaded.quirk or reasons.differs("altered", message, remedy)
                yield reason._replace(key=key)
        for key in self.meaning.switches:
            setting = f"`{key}: {str(SWITCHES[key]).lower()}`"
            if profile.ignores(key):
                remedy = profile.instead.get(key, "Do not rely on it in this assistant.")
                yield Reason(Cause.IGNORED_KEY, "altered", f"{setting} is ignored", remedy, key)
            elif key in profile.fields and key not in loaded.fields:
                remedy = "Move the key to the top of the frontmatter."
                reason = reasons.differs("altered", f"{setting} is not read", remedy)
                yield (loaded.quirk or reason)._replace(key=key, loses_restriction=True)
            elif key in profile.fields and profile.boolean(loaded.fields[key]) is not SWITCHES[key]:
                written = shorten(collapse(as_string(loaded.fields[key])), 30)
                message = f'`{key}` is read as the text "{written}", which counts as unset'
                reason = reasons.differs("altered", message, f"Write {setting}.", key)
                yield reason._replace(loses_restriction=True)

    def is_faithful(self, read: str, meant: Sequence[str]) -> bool:
        read = collapse(read)
        frontmatter = self.document.frontmatter
        # Of a value in broken YAML we may have saved only the first line.
        if frontmatter and frontmatter.error:
            return any(read.startswith(collapse(text)) for text in meant)
        return any(read == collapse(text) for text in meant)

    @cached_property
    def slips(self) -> list[Slip]:
        return slips_of(self.document)

    def causes(self, profile: Profile, symptoms: list[Reason]) -> list[Reason]:
        if not self.slips:
            return symptoms
        verdict = _gravest(symptoms)
        seen = set(map(_identity, symptoms))

        def matters(reason: Reason) -> bool:
            return _identity(reason) in seen or reason.effect == verdict == "dropped"

        everything = frozenset(range(len(self.slips)))
        content = self.document.frontmatter and self.document.frontmatter.fences.content
        length = content.end - content.start if content else 0
        tried = range(len(self.slips))[: min(_MOST_TRIES, _CHARACTERS_TRIED // (length + 1))]
        if not tried:
            return symptoms

        remaining = self.symptoms_after(profile, everything)
        incurable = [reason for reason in remaining if not self.was_left_out(reason)]
        causes = []
        for index in tried:
            slip = self.slips[index]
            usual = set(
                map(_identity, incurable if slip.reason.cause == Cause.INVALID_YAML else remaining)
            )
            alone = self.symptoms_after(profile, everything - {index})
            if new := [r for r in alone if _identity(r) not in usual and matters(r)]:
                causes.append(_blamed(slip, new))
        causes += filter(matters, incurable)
        if _gravest(causes) == verdict:
            return causes
        # No slip does it alone. OpenCode forgives a byte-order mark or a colon, but not both.
        together = [
            _blamed(self.slips[index], symptoms)
            for index in tried
            if _gravest(self.symptoms_after(profile, frozenset({index}))) != verdict
        ]
        return together or symptoms

    def symptoms_after(self, profile: Profile, cured: frozenset[int]) -> list[Reason]:
        if cured and cured not in self.copies:
            edits = (edit for index in cured for edit in self.slips[index].cure)
            self.copies[cured] = SkillFile(apply_edits(self.file.text, edits), self.file.folder)
        return self.run(profile, self.copies[cured] if cured else self.file)[1]

    def was_left_out(self, reason: Reason) -> bool:
        """Whether a value may be missing only from a copy, having gone with the broken YAML."""
        frontmatter, key = self.document.frontmatter, reason.key
        if not (frontmatter and frontmatter.error and key):
            return False
        if entry := self.meaning.entries.get(key):
            return isinstance(entry.value, Scalar) and entry.value.is_null
        return key in frontmatter.fences.content.of(self.file.text).lower()

    def located(self, reason: Reason) -> Reason:
        """The reason, with a span in the author's own entry."""
        entry = self.meaning.entries.get(reason.key or "")
        is_about_key = reason.cause in (Cause.IGNORED_KEY, Cause.UNKNOWN_KEY)
        if self.contradicts(reason):
            reason = reason._replace(cause=Cause.QUIRK)
        if reason.span is not None or entry is None:
            return reason
        span = entry.key.span if is_about_key else entry.span
        if words := reason.culprit.split():
            # The value as read has lost its line breaks, and a block's header is no part of it.
            text, start = self.document.text, entry.value.span.start
            if text.startswith(">", start):
                start += 1
            written = re.compile(r"\s+".join(map(re.escape, words))).search(text, start, span.end)
            span = Span(*written.span()) if written else span
        return reason._replace(key=entry.name, span=span)

    def contradicts(self, reason: Reason) -> bool:
        """Whether our own reading finds no such fault, so that it is this loader's quirk."""
        frontmatter, cause = self.document.frontmatter, reason.cause
        if frontmatter is None:
            return False
        if cause is Cause.INVALID_YAML:
            return not frontmatter.error
        if cause is Cause.UNCLOSED_FRONTMATTER:
            return frontmatter.fences.closing is not None
        if reason.key and cause is MISSING.get(reason.key):
            return bool(self.document.field(reason.key))
        return cause is Cause.NO_FRONTMATTER


def _blamed(slip: Slip, symptoms: list[Reason]) -> Reason:
    effect = _gravest(symptoms)
    gravest = [symptom for symptom in symptoms if symptom.effect == effect]
    reason = slip.reason._replace(
        effect=effect,
        certain=any(s.certain for s in gravest),
        loses_every_field=any(s.loses_every_field for s in gravest),
        loses_restriction=any(s.loses_restriction for s in gravest),
    )
    if reason.cause == gravest[0].cause == Cause.INVALID_YAML:
        # This parser may stop at another place.
        return reason._replace(message=gravest[0].message, remedy=gravest[0].remedy)
    return reason


def _identity(reason: Reason) -> tuple[Cause, str | None, Verdict]:
    return reason.cause, reason.key, reason.effect


def _gravest(found: Sequence[Reason]) -> Verdict:
    return max((reason.effect for reason in found), key=_GRAVITY.__getitem__, default="loads")


def _is_model_invocable(profile: Profile, loaded: Loaded) -> bool | None:
    key = "disable-model-invocation"
    if profile.role != "assistant" or profile.search.anywhere:  # It has no model.
        return None
    is_set = key in loaded.fields and not profile.ignores(key)
    if loaded.is_withheld or (
        is_set and key in profile.fields and profile.boolean(loaded.fields[key])
    ):
        return False
    return None if loaded.is_withheld is None or (is_set and key not in profile.fields) else True


def _with_reasons(prediction: Prediction, found: Sequence[Reason]) -> Prediction:
    verdict, distinct = _gravest(found), tuple(dict.fromkeys(found))
    if verdict == "dropped":
        drops = tuple(reason for reason in distinct if reason.effect == verdict)
        return Prediction(verdict, reasons=drops, model_invocable=False)
    invocable = None if verdict == "unknown" else prediction.model_invocable
    return prediction._replace(verdict=verdict, reasons=distinct, model_invocable=invocable)
