"""What our lenses and fixes run."""

import codecs
import os
import stat
from functools import partial

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.powers import LIMITS, NOTHING_LISTED
from skills_ls.audit.results import in_brief
from skills_ls.disk.files import explain, read_bytes, read_document, write_atomically
from skills_ls.disk.links import replace_with_link
from skills_ls.ide.hover import compatibility_rows
from skills_ls.lsp.protocol import RequestFailed
from skills_ls.lsp.session import Session
from skills_ls.operations.compat import Compat
from skills_ls.operations.preview_page import PreviewPage
from skills_ls.operations.request import InvalidParams
from skills_ls.rules.workspace.shadowed import link_for
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within
from skills_ls.workspace.buffers import Buffer
from skills_ls.workspace.checked_files import cost_of


def _open_file(ls: Session, given: object) -> Buffer:
    location = Compat.from_json(given).location  # these commands take the same one key
    buffer = ls.files().buffer(os.fspath(location or ""))
    if buffer is None or not buffer.is_skill:
        raise InvalidParams("`location` must be a skill file that is open")
    return buffer


async def show_compat(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    rows = compatibility_rows(ls.checked_skill(buffer))
    lines = (f"{title}: {verdict}{f' ({why})' if why else ''}" for title, verdict, why in rows)
    ls.say("\n".join(map(printable, lines)))


async def show_cost(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    ls.say(
        f"{cost_of(ls.checked_skill(buffer))}. These are estimates; the catalog is in every prompt."
    )


async def show_audit(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    audited = await ls.off_loop(partial(Auditor().audit, buffer.path))
    ls.say("\n".join([*(in_brief(audited) or [NOTHING_LISTED]), LIMITS]))


async def show_preview(ls: Session, given: object) -> None:
    """For an editor with no window for it, the part that fits in a message."""
    buffer = _open_file(ls, given)
    await ls.settled()
    page = await ls.off_loop(partial(PreviewPage(location=buffer.path).run, ls.skills))
    ls.say(page["text"].partition("\n\n## When activated")[0])


async def remove_byte_order_mark(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    try:
        if (data := read_bytes(buffer.path, FILE_BYTES)).startswith(codecs.BOM_UTF8):
            write_atomically(buffer.path, data.removeprefix(codecs.BOM_UTF8), must_keep_owner=True)
    except OSError as error:
        raise RequestFailed(f"The file cannot be rewritten: {explain(error)}.") from None


async def make_executable(ls: Session, given: object) -> None:
    """For whoever may read it, as `chmod +x` does."""
    path = os.path.realpath(Compat.from_json(given).location or os.sep)
    resolvers = (file.resolver for file in map(ls.checked_file, ls.buffers.values()) if file)
    folders = (folder for each in resolvers for folder in (each.skill, each.plugin) if folder)
    if not (os.path.isfile(path) and any(is_within(path, folder) for folder in folders)):
        raise RequestFailed("Only a file of an open skill or plugin is made executable.")
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
        os.chmod(path, mode | (mode & 0o444) >> 2)
    except OSError as error:
        raise RequestFailed(f"The file cannot be made executable: {explain(error)}.") from None


async def link_copy(ls: Session, given: object) -> None:
    """The caller names only the copy. What it is linked to is worked out anew."""
    buffer = _open_file(ls, given)
    snapshot = await ls.caught_up()
    if (link := link_for(buffer.checked_skill(snapshot))) is None:
        raise RequestFailed("This skill is no copy of another in the project.")
    for opened in ls.files().open_below(link.copy):
        if opened.document.text.splitlines() != read_document(opened.path).text.splitlines():
            raise RequestFailed(f"Save {os.path.basename(opened.path)} first.")
    backups = os.path.join(ls.skills.environment.data_folder, "replaced")
    job = partial(replace_with_link, *link, snapshot.plan.folder_of(link.copy), backups)
    try:
        backup = await ls.off_loop(job)
    except OSError as error:
        raise RequestFailed(f"The copy cannot be linked: {explain(error)}.") from None
    ls.say(printable(f"The copy is now a link. Its files are kept in {backup}."))
