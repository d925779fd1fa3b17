"""The language server: thin handlers over the workspace. Only the event loop sends messages."""
