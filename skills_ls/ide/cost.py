"""What a skill costs in a prompt."""

from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.limits import DESCRIPTION_LENGTH
from skills_ls.syntax.document import Document
from skills_ls.text.tokens import estimate_tokens


def cost_line(skill: CheckedSkill, whole_entry: str, listed_entry: str | None) -> str:
    """`listed_entry` is what the catalog really holds of the skill."""
    body = f"≈{skill.summary.body_tokens:,} when activated"
    if not skill.summary.model_invocable:
        return f"No tokens in the catalog · {body}"
    whole = f"≈{estimate_tokens(whole_entry):,}"
    if listed_entry is None:
        return f"{whole} tokens once listed · {body}"
    budget = skill.settings.catalog_budget
    share = f" ({len(listed_entry) / budget:.1%} of its budget)" if budget else ""
    note = share if listed_entry == whole_entry else f" (shortened from {whole})"
    return f"≈{estimate_tokens(listed_entry):,} tokens in the catalog{note} · {body}"


def length_hint(document: Document) -> tuple[int, str] | None:
    """The description's length against its limit, and the offset to show it at."""
    entry = document.frontmatter and document.frontmatter.get("description")
    if not entry or not (description := document.field("description")):
        return None
    return entry.span.trimmed(document.text).end, f"{len(description)}/{DESCRIPTION_LENGTH}"
