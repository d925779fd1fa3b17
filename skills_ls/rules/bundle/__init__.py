"""Rules on the files in a skill's folder, and on the paths that point to them."""
