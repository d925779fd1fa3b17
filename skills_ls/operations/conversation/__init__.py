"""The `conversation` operation: from a conversation's state and an event to its next state.

The host keeps the state. It alone says what is loaded, approved and granted, and no message does.
"""
