"""The parts of the HTML page. Markup.format escapes whatever is put into it, so users' text stays text."""
