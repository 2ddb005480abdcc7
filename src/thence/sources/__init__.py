"""Files, folders and standard input, read as documents."""
