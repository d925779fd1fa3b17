"""All that touches files and the environment. Every read and walk here is bounded."""
