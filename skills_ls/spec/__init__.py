"""What a skill may hold: tables of fields, tools, hooks and limits. No parsing, no I/O."""
