"""The Japanese corpora, and the labels that are derived from them."""
