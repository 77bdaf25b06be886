"""The fast search behind the matcher. Skip it unless you are after speed."""
