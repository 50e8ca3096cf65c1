"""The HTTP server of `rolecall serve`."""
