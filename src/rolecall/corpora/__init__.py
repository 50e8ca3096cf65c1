"""Fetching and preparing corpora, and annotation derived from them."""
