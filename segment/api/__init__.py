"""What the command line, the service and Python users call. Owns the run folder."""
