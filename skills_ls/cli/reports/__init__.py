"""The formats that `check` and `compat` print."""
