"""Text in; entities, times, events and arguments out."""
