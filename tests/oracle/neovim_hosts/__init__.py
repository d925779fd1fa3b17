"""The scenario of a conversation, in Neovim's real assistants with a scripted model."""
