"""What the library needs from Python and the computer. There is no mathematics here."""
