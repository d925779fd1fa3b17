"""The door for a host in the same process. It holds no skill logic."""
