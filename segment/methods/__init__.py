"""The statistics: arrays in, frozen results out. Nothing here knows of pandas, files, studies or screens."""
