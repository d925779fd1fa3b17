"""The operations over the Model Context Protocol. It decides no permission of its own.

Whatever arrives through a tool or a resource counts as the model's doing; only a prompt is the
user's, and with it the reading of that skill's files.
"""
