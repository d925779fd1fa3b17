"""Which tests guard which modules, with the most harmful area first."""

from typing import NamedTuple


class Area(NamedTuple):
    modules: str
    """Globs below `skills_ls/`."""
    tests: str
    """Files and folders below `tests/`."""


AREAS = {
    "authorize": Area(
        "permissions/*.py syntax/wrappers.py",
        "runtime/test_authorize.py runtime/test_rule_details.py",
    ),
    "settings": Area(
        "config/keys.py config/layers.py config/restrictions.py config/settings.py",
        "disk/test_layers.py disk/test_settings.py disk/test_setting_values.py "
        "runtime/test_restrictions.py",
    ),
    "access": Area(
        "disk/trust.py runtime/access.py runtime/approval.py",
        "runtime/test_access.py runtime/test_activation.py "
        "runtime/test_restrictions.py cli/test_commands.py",
    ),
    "links": Area(
        "disk/boundary.py index/boundary.py",
        "disk/test_boundary.py cli/test_links.py",
    ),
    "conversations": Area(
        "operations/conversation/*.py api/conversation.py",
        "conversation/test_replies.py conversation/test_life_cycle.py",
    ),
    "pack": Area(
        "packing/*.py",
        "cli/test_pack.py",
    ),
    "edits": Area(
        "syntax/json_edits.py syntax/toml_edits.py managing/switch*.py",
        "syntax/test_settings_edits.py managing/test_switches.py",
    ),
    "linking": Area(
        "disk/links.py managing/linking.py managing/changes.py",
        "disk/test_folder_links.py managing/test_links.py",
    ),
    "rename": Area(
        "ide/rename.py",
        "lsp/test_rename.py lsp/test_rename_safety.py lsp/test_navigation.py "
        "lsp/test_project_paths.py",
    ),
}

LEFT_OUT = ("corpus", "real_bash", "warned_of_exactly", "neovim")
"""Words in the names of tests that take too long to repeat, or that repeat another."""
