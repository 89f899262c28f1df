"""Marketing segmentation, from a data file to a report."""
