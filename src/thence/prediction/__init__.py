"""Chains of events, their graph, and what may happen next."""
