"""The language server: thin handlers over the service. Only the event loop sends messages."""
