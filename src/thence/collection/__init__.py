"""Articles stored in one SQLite file, and the questions put to them."""
