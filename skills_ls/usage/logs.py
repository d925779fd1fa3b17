"""Which reader serves which assistant."""

from skills_ls.disk.environment import Environment
from skills_ls.usage import claude_code, codex, copilot_cli, gemini_cli, opencode
from skills_ls.usage.json_lines import read_folder
from skills_ls.usage.records import Reading

FORMATS = {
    "claude-code": claude_code.LOGS,
    "codex": codex.LOGS,
    "gemini-cli": gemini_cli.LOGS,
    "copilot-cli": copilot_cli.LOGS,
}


def read_logs(assistant: str, environment: Environment) -> Reading:
    """Its `since` is None if the assistant has no log that can be read."""
    reading = Reading()
    if assistant == "opencode":
        opencode.read_database(environment, reading)
    elif form := FORMATS.get(assistant):
        for folder in filter(None, map(environment.user_path, form.folders)):
            read_folder(folder, form, reading)
    return reading
