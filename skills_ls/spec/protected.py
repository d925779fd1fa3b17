"""The paths that no rule pre-approves a write to, because what they hold is later run or obeyed.

They are those of Claude Code's manual on permission modes, of December 2026, and the places from
which skills-ls itself takes skills and settings.
"""

from skills_ls.spec.roots import SERVED_PROJECT_ROOTS, SERVED_USER_ROOTS

PROTECTED_FOLDERS = (
    *(".git", ".config/git", ".husky", ".vscode", ".idea", ".devcontainer"),
    *(".cargo", ".yarn", ".mvn", ".claude", ".config/skills-ls"),
    *SERVED_PROJECT_ROOTS,
    *SERVED_USER_ROOTS,
)
UNPROTECTED_FOLDER = ".claude/worktrees"
"""Each folder in it is a checkout of the project."""

PROTECTED_FILES = (
    *(".gitconfig", ".gitmodules", ".profile", ".envrc"),
    *(".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout"),
    *(".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout"),
    *(".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs"),
    *("bunfig.toml", ".bunfig.toml", ".bazelrc", ".bazelversion", ".bazeliskrc"),
    *("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"),
    *(".pre-commit-config.yaml", "gradle-wrapper.properties", "maven-wrapper.properties"),
    *(".devcontainer.json", ".ripgreprc", "pyrightconfig.json"),
    *(".mcp.json", ".claude.json", "skills-ls.toml"),
)
