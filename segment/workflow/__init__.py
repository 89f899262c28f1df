"""The procedure, a file for each step. Every number in a report is computed here, once."""
