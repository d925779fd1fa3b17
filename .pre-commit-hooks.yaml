- id: skills-ls
  name: skills-ls
  description: Check the Agent Skills that a commit touches.
  entry: skills-ls check
  language: python
  files: '(?i)(^|/)skill\.md$'
  # It uses every core by itself.
  require_serial: true
