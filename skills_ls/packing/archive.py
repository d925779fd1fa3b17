"""Makes one skill's archive, unless its target would refuse it."""

import io
import os
import stat
import zipfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

from skills_ls.assistants import PROFILES
from skills_ls.checking.saved import Checking, Report, report_on
from skills_ls.config.settings import Settings
from skills_ls.disk.files import read_bytes
from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.snapshot import Snapshot
from skills_ls.packing.selection import Selection, select_files
from skills_ls.packing.stripping import is_restriction, refused_fields, without
from skills_ls.spec import limits
from skills_ls.syntax.document import Document, parse
from skills_ls.text.words import composed
from skills_ls.workspace.checked_files import saved_skill

_EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX = 3
# A path that works in the repository may lead nowhere in the archive.
_WORTH_SAYING = (
    "secret",
    "upload-refused",
    "file-not-found",
    "link-leaves-skill",
    "placeholder-not-expanded",
)


class Packed(NamedTuple):
    name: str
    data: bytes | None
    """None if it is refused."""
    reports: list[Report]
    """The errors, the secrets, and the warnings about the upload or about a file that it lacks."""
    selection: Selection
    """Its files start with the skill's own."""
    stripped: list[str]
    """The fields that the archive's copy lacks."""
    strippable: list[str]
    """Those that it would lack, had stripping been asked for."""
    restrictions: list[str]
    """Those that were to be stripped and were not, because they restrict the skill."""


class _Shipped(CheckedFile):
    @property
    def is_sample(self) -> bool:
        """A secret in an example or a test leaves with the archive all the same."""
        return False


@dataclass(frozen=True, kw_only=True)
class _PackedSkill(CheckedSkill):
    """What stays out does not count towards an upload's limits."""

    dropped: frozenset[str]

    @cached_property
    def bundle(self) -> Bundle:
        whole = self.lookups.bundle(self.placement.location)
        return replace(whole, files=tuple(f for f in whole.files if f not in self.dropped))


def pack_skill(
    snapshot: Snapshot, path: str, target: str, variables: Mapping[str, str], strips_fields: bool
) -> Packed:
    """`variables` are the environment's, for git. Raises OSError."""
    # No setting or comment changes what an upload refuses, or makes a secret harmless.
    skill = replace(saved_skill(snapshot, path), settings=Settings(targets=(target,)))
    name = skill.summary.name or skill.placement.folder_name
    selection = select_files(skill, name, variables)
    selection = selection._replace(files=[os.path.basename(path), *selection.files])
    refused = refused_fields(skill, PROFILES[target])
    restrictions = [field for field in refused if is_restriction(skill, field)]
    harmless = [field for field in refused if field not in restrictions]
    stripped = harmless if strips_fields else []

    text, dropped = skill.document.text, frozenset(selection.left_out)
    given = {field.name: getattr(skill, field.name) for field in fields(skill)}
    if stripped:
        given["document"] = parse(without(text, stripped, keeps_line_numbers=True))
    reports = [_what_matters(_PackedSkill(**given, dropped=dropped))]
    data = None
    if not _refuses(reports):
        data, secrets = _zipped(skill, name, selection.files, without(text, stripped))
        reports += secrets
    return Packed(
        name,
        None if _refuses(reports) else data,
        reports,
        selection,
        stripped=[field.name for field in stripped],
        strippable=[field.name for field in harmless if not strips_fields],
        restrictions=[field.name for field in restrictions if strips_fields],
    )


def _zipped(
    skill: CheckedSkill, name: str, files: list[str], text: str
) -> tuple[bytes, list[Report]]:
    """Also the secrets in the bundled files. `text` is that of the skill's own, which is first."""
    directory, absolute = skill.bundle.directory, skill.bundle.absolute
    if fault := skill.document.fault:  # the target may load it, but we would pack a garbled copy
        raise OSError(f"in {skill.path}, {fault.message}")
    if not skill.bundle.complete:
        raise OSError(f"{directory} has more than {limits.BUNDLE_ENTRIES:,} files")
    if sum(skill.lookups.size(absolute(file)) for file in files) > limits.ARCHIVE_BYTES:
        raise OSError(f"{directory} is larger than {limits.ARCHIVE_BYTES >> 20} MiB")

    if twins := [name for name, times in Counter(map(composed, files)).items() if times > 1]:
        raise OSError(f"two files are named {twins[0]}, in different Unicode forms")

    buffer, reports = io.BytesIO(), list[Report]()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            if file == files[0]:
                data = text.encode()
            else:
                data = read_bytes(absolute(file), limits.ARCHIVE_BYTES)
                reports += _secrets_in(skill, file, data)
            archive.writestr(_entry(f"{name}/{file}", absolute(file), data), data)
    return buffer.getvalue(), reports


def _what_matters(file: CheckedFile) -> Report:
    report = report_on(file, Checking(obeys_comments=False))
    problems = [
        problem._replace(severity="error") if problem.rule == "secret" else problem
        for problem in report.problems
        if problem.severity == "error" or problem.rule in _WORTH_SAYING
    ]
    return report._replace(problems=problems)


def _secrets_in(skill: CheckedSkill, file: str, data: bytes) -> list[Report]:
    # Windows PowerShell saves scripts as UTF-16.
    encoding = "utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"
    document = Document(data.decode(encoding, errors="replace"))
    if not document.secrets:
        return []
    bundled = _Shipped(
        path=skill.bundle.absolute(file),
        kind="bundled",
        document=document,
        settings=skill.settings,
        lookups=skill.lookups,
        owner=skill.path,
    )
    return [_what_matters(bundled)]


def _refuses(reports: list[Report]) -> bool:
    return any(problem.severity == "error" for report in reports for problem in report.problems)


def _entry(name: str, path: str, data: bytes) -> zipfile.ZipInfo:
    """With nothing of this machine or this moment in it, so that equal folders give equal bytes."""
    try:
        name.encode()
    except UnicodeEncodeError:
        raise OSError(f"the name of {path} is not UTF-8") from None
    # Windows has no execute bit to keep.
    is_program = data.startswith(b"#!") if os.name == "nt" else os.stat(path).st_mode & stat.S_IXUSR
    entry = zipfile.ZipInfo(composed(name), _EARLIEST_DATE)
    entry.create_system, entry.compress_type = _UNIX, zipfile.ZIP_DEFLATED
    entry.external_attr = (stat.S_IFREG | (0o755 if is_program else 0o644)) << 16
    return entry
