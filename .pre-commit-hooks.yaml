- id: skills-ls
  name: skills-ls
  description: Check the Agent Skills and plugins that a commit touches.
  # A skill's files can have any name, so the hook gets them all and picks its own.
  entry: skills-ls check --skip-unrelated
  language: python
  files: ''
  # It uses every core by itself.
  require_serial: true
