"""Every rule, gathered from the `RULE` of each module in a family's folder."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from skills_ls import rules
from skills_ls.config.settings import Settings
from skills_ls.index.kinds import FileKind
from skills_ls.rules.rule import AnyRule, Fallback
from skills_ls.text.words import nearest, series


@cache
def all_rules() -> Mapping[str, AnyRule]:
    modules = pkgutil.walk_packages(rules.__path__, f"{rules.__name__}.")
    in_families = (module.name for module in modules if module.name.count(".") == 3)
    found = (getattr(import_module(name), "RULE", None) for name in in_families)
    return {rule.id: rule for rule in sorted(filter(None, found), key=lambda rule: rule.id)}


@cache
def rules_for(kind: FileKind) -> tuple[AnyRule, ...]:
    """In the order in which they run."""
    readers = (rule for rule in all_rules().values() if kind in rule.reads)
    return tuple(sorted(readers, key=lambda rule: isinstance(rule.check, Fallback)))


def unknown_rule(rule_id: str) -> str:
    near = nearest(rule_id, all_rules(), limit=1)
    near += (known for known in all_rules() if rule_id in known.split("-") and known not in near)
    hint = f"; did you mean {series([f'`{each}`' for each in near[:3]], 'or')}?" if near else ""
    return f"there is no rule `{rule_id}`{hint}"


def settings_problems(settings: Settings) -> list[str]:
    """Rule ids in the settings that do not exist, which the settings' own reader cannot know."""
    named = [("rules", rule) for rule in settings.rules]
    named += [("overrides", rule) for override in settings.overrides for rule in override.rules]
    return [f"`{key}`: {unknown_rule(rule)}" for key, rule in named if rule not in all_rules()]
