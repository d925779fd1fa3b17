"""One module a command or group of commands. Each returns its exit status."""
