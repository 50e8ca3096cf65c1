"""Sentences, words and subwords, with offsets."""
