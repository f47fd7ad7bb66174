"""What makes the solver fast and robust, one idea a file."""
