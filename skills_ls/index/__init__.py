"""What is known of all skills at once: frozen records and name resolution. Does no I/O."""
