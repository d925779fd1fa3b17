"""One module for each assistant, each defining `PROFILE`."""
