"""Models of the YAML parsers that assistants use. Unlike ours, they forgive nothing extra."""
