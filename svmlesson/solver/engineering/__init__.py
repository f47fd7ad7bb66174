"""What makes the solver fast and robust, one idea a file. None of it changes the problem that is solved."""
