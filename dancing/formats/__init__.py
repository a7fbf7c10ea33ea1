"""Files: the decoding of text that every reader shares, and the exact cover formats."""
