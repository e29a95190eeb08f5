"""Options, search and features, on arrays. Nothing here reads a file or raw text."""
