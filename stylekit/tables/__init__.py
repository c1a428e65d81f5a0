"""From a CSV or Excel file, as people save it, to a table that is paired with photos."""
