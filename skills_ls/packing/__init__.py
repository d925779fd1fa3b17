"""Makes a skill's archive for an upload. It changes no file of the skill."""
