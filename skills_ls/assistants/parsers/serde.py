"""What Rust's serde refuses when it fills a struct from a mapping."""

from skills_ls.assistants import reasons
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.tree import Table, repeated


def struct_faults(
    table: Table, strings: tuple[str, ...], others: tuple[str, ...] = ()
) -> list[Reason]:
    """Any scalar will do for a string, and only the struct's own keys may not repeat."""
    faults = [fault for key in strings if (fault := reasons.unless_scalar(table, key))]
    if table.repeated:
        faults += (repeated(key, key) for key in table.repeated if key in strings + others)
    if table.has_collection_key:
        faults.append(reasons.differs("dropped", "a key is a list or a mapping", "Quote it."))
    return faults
