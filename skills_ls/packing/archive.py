"""Makes one skill's archive, unless its target would refuse it."""

import io
import os
import stat
import zipfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from skills_ls.checking.saved import Checking, Report, report_on
from skills_ls.config.settings import Settings
from skills_ls.disk.files import read_bytes
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.shipping import shipment_of
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec import limits
from skills_ls.syntax.document import Document
from skills_ls.text.words import composed
from skills_ls.workspace.checked_files import saved_skill

_EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX = 3
_WORTH_SAYING = ("secret", "upload-refused")


class Packed(NamedTuple):
    name: str
    data: bytes | None
    """None if it is refused."""
    reports: list[Report]
    """The errors, the secrets, and the warnings about the upload."""
    files: list[str]
    left_out: dict[str, str]


class _Shipped(CheckedFile):
    @property
    def is_sample(self) -> bool:
        """A secret in an example or a test leaves with the archive all the same."""
        return False


def pack_skill(snapshot: Snapshot, path: str, target: str, output: str | None) -> Packed:
    """`output` is where the archive will go, which may be inside the skill. Raises OSError."""
    # No setting or comment changes what an upload refuses, or makes a secret harmless.
    skill = replace(saved_skill(snapshot, path), settings=Settings(targets=(target,)))
    directory, absolute = skill.bundle.directory, skill.bundle.absolute
    name = skill.summary.name or skill.placement.folder_name
    files, left_out = shipment_of(skill)
    archives = (os.path.realpath(output or f"{name}.zip"), absolute(f"{name}.zip"))
    files = [os.path.basename(path), *(f for f in files if absolute(f) not in archives)]
    reports = [_what_matters(skill)]
    if _refuses(reports):
        return Packed(name, None, reports, files, left_out)
    if not skill.bundle.complete:
        raise OSError(f"{directory} has more than {limits.BUNDLE_ENTRIES:,} files")
    if sum(skill.lookups.size(absolute(file)) for file in files) > limits.ARCHIVE_BYTES:
        raise OSError(f"{directory} is larger than {limits.ARCHIVE_BYTES >> 20} MiB")

    if twins := [name for name, times in Counter(map(composed, files)).items() if times > 1]:
        raise OSError(f"two files are named {twins[0]}, in different Unicode forms")

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            data = read_bytes(absolute(file), limits.ARCHIVE_BYTES)
            if file != files[0]:
                reports += _secrets_in(skill, file, data)
            archive.writestr(_entry(f"{name}/{file}", absolute(file), data), data)
    return Packed(name, None if _refuses(reports) else buffer.getvalue(), reports, files, left_out)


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
