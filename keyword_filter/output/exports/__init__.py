"""What the commands write for programs: CSV, JSON Lines and a mail's verdict header."""
