"""The frozen Model: everything that takes a row from its cells to its segment."""
