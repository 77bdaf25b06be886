"""How the headers of a mail are spelled. These are pieces of regular expressions."""

# A name is printable ASCII, with no space or colon in it.
HEADER_NAME = r"[!-9;-~]++:"
# A value goes on in any indented lines after it. The line feed that ends it is not included.
HEADER_VALUE = r".*+(?:\n[ \t].*+)*+"
