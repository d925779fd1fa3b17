"""One module an assistant, each defining `PROFILE`."""
