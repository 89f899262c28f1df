"""The study: its schema, and how it is read from YAML and written back."""
