- id: skills-ls
  name: skills-ls
  description: Check the Agent Skills and plugins that a commit touches or breaks.
  # A skill's files can have any name, so the hook gets them all and picks its own.
  entry: skills-ls check --commit-hook
  language: python
  files: ''
  # A commit that only deletes files names none.
  always_run: true
  # A warning fails no commit, and would otherwise go unseen.
  verbose: true
  # It uses every core by itself.
  require_serial: true
