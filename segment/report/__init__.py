"""Words the findings of a run as a Document: a file for each section."""
