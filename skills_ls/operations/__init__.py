"""The requests that every door offers, and their results. Knows no protocol."""
