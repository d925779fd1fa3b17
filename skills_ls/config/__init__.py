"""Settings: their shapes, who may set them, and how layers merge. Reads no files."""
