"""The filter's own files: samples, lists and settings."""
