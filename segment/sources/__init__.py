"""Files and frames as they come, into chunks of cells. Nothing here knows the study."""
