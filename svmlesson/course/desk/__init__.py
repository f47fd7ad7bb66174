"""The page on which an instructor marks written answers."""
