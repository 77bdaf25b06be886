"""The filter's own files: finding, loading and editing them."""
