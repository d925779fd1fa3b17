"""The live index and the operations that every door shares. Knows no protocol."""
