"""Rules that hold a skill against its scripts, which are read and never run."""
