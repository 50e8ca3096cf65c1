"""AnCora, and the UD trees that are derived from its constituents."""
