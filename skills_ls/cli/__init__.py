"""The command line. It imports a command's code only to run it, and a protocol only to serve it."""
