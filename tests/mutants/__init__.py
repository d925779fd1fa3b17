"""Mutation tests: plants small faults in the code that guards people, to see the tests fail."""
