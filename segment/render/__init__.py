"""Lays out a Document as a page, a workbook or a deck, and a Model as SQL or formulas."""
