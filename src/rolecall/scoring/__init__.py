"""Counts, reports and significance."""
