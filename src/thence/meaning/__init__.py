"""Word and verb vectors, in one space for both languages."""
