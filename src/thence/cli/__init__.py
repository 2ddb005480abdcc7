"""The `thence` command."""
